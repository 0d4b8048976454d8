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

// AddOnce stores a case. If its owner has one of that name or input, it returns that one, and no file.
func AddOnce(tx *bundle.Tx, c *Case) (stored *Case, file string, err error) {
	b, err := tx.Load()
	if err != nil {
		return nil, "", err
	}
	if b.Site(c.Owner) == nil && b.Chain(c.Owner) == nil {
		return nil, "", fmt.Errorf("the row is of %s, which is no longer in the bundle", c.Owner)
	}
	set, err := Load(tx.Reader, b)
	if err != nil {
		return nil, "", err
	}
	for _, other := range set.Of(c.Owner) {
		if other.Name == c.Name || other.SameInput(c) {
			return other, "", nil
		}
	}
	file, err = set.Add(tx, c)
	return c, file, err
}
