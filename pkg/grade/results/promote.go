package results

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

// Promote makes a case of a row that failed in a stored run, by default the latest of rows or traces. Of several
// graders that failed it, the one named is taken, or else the run's worst. The case holds what the model was told, redacted.
func Promote(dir, runID, rowID, grader string) (*cases.Case, error) {
	runs, err := List(dir, -1)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(runs) {
		if run.ID == runID || runID == "" && run.Cases == nil {
			samples, err := LoadSamples(dir, run.ID)
			if err != nil {
				return nil, err
			}
			return caseOf(run, samples, rowID, grader)
		}
	}
	if runID != "" {
		return nil, fmt.Errorf("%s has no stored run %q", dir, runID)
	}
	return nil, errors.New("no run of rows or traces is stored; grade some with evals run first")
}

func caseOf(run *Run, samples *Samples, rowID, grader string) (*cases.Case, error) {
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
