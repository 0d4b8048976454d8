package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Fill gives the case its name and its input, from what the user said in row.
func (c *Case) Fill(row llm.Row) (err error) {
	if len(row.Steps) > 0 {
		row = row.Steps[0]
	}
	var said []string
	for _, message := range row.Messages {
		if message.Role == llm.RoleUser && message.Content != "" {
			said = append(said, message.Content)
		}
	}
	switch {
	case len(said) > 1:
		c.Turns, err = json.Marshal(said, jsontext.AllowInvalidUTF8(true))
	case len(said) == 1 || row.Input != "":
		c.Input, err = json.Marshal(cmp.Or(row.Input, strings.Join(said, "")), jsontext.AllowInvalidUTF8(true))
	default:
		err = fmt.Errorf("the %s has no input to make a case of", c.PromotedFrom)
	}
	c.Name = "row_" + bundle.Hash(slices.Concat(c.Input, c.Turns))[:8]
	return err
}
