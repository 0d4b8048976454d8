package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

// Promote makes a case of a row that failed in a stored run. Of several graders that failed it, the
// one named is taken, or else the run's worst. The case holds what the model was told, redacted.
func Promote(run *Run, samples *Samples, rowID, grader string) (*cases.Case, error) {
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
			if sample.Verdict != bundle.Fail || sample.Row < 0 || sample.Row >= len(samples.Rows) {
				continue
			}
			row := samples.Rows[sample.Row]
			if row.ID == rowID {
				c := &cases.Case{Owner: g.Owner, Provokes: name, PromotedFrom: "row " + rowID + " of run " + run.ID}
				return c, c.Fill(row)
			}
			if len(failing) < 20 && !slices.Contains(failing, row.ID) {
				failing = append(failing, row.ID)
			}
		}
	}
	return nil, fmt.Errorf("%q is not among the failing rows that run %s kept. Those include: %s", rowID, run.ID, cmp.Or(strings.Join(failing, ", "), "(none)"))
}
