package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/bundle"
	"evals/pkg/call"
	"evals/pkg/results"
)

// Promote makes a case of a row that failed in a stored run. Of several graders that failed it, the
// one named is taken, or else the run's worst. The case holds what the model was told, redacted.
func Promote(run *results.Run, samples *results.Samples, rowID, grader string) (*Case, error) {
	if run.Cases != nil {
		return nil, fmt.Errorf("the rows of run %s are cases already; name another run with --run", run.ID)
	}
	var failing []string
	for _, g := range run.Graders {
		subject := bundle.SubjectID(g.ID)
		name := strings.TrimPrefix(subject, bundle.ChildID(g.Owner, ""))
		if !slices.Contains([]string{"", g.ID, subject, name}, grader) {
			continue
		}
		for _, sample := range samples.Graders[g.ID] {
			if sample.Verdict != results.Fail || sample.Row < 0 || sample.Row >= len(samples.Rows) {
				continue
			}
			row := samples.Rows[sample.Row]
			if row.ID == rowID {
				c := &Case{Owner: g.Owner, Provokes: name, PromotedFrom: "row " + rowID + " of run " + run.ID}
				return c, c.fill(row)
			}
			if len(failing) < 20 && !slices.Contains(failing, row.ID) {
				failing = append(failing, row.ID)
			}
		}
	}
	return nil, fmt.Errorf("%q is not among the failing rows that run %s kept. Those include: %s", rowID, run.ID, cmp.Or(strings.Join(failing, ", "), "(none)"))
}

func (c *Case) fill(row call.Row) (err error) {
	if len(row.Steps) > 0 {
		row = row.Steps[0]
	}
	var said []string
	for _, message := range row.Messages {
		if message.Role == call.RoleUser && message.Content != "" {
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
