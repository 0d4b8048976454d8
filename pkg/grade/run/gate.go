package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// The gate's statuses.
const (
	Passed     = "passed"
	Failed     = "failed"
	Incomplete = "incomplete"
)

// Objection says what a grader does to the gate, Failed or Incomplete, and why. It is empty if nothing.
func Objection(g *results.Grader) (status, reason string) {
	change := results.New
	if g.Comparison != nil {
		change = g.Comparison.Change
	}
	switch blocking := g.Policy == results.Block; {
	case blocking && change == results.Regressed:
		return Failed, fmt.Sprintf("regressed: %d of %d rows fail, against %d of %d in the baseline",
			g.Fail, g.Pass+g.Fail, g.Comparison.Fail, g.Comparison.Pass+g.Comparison.Fail)
	case blocking && change == results.New && g.Fail > 0:
		return Failed, fmt.Sprintf("failed %d of %d rows", g.Fail, g.Pass+g.Fail)
	case blocking && g.Undecided() > 0:
		why := cmp.Or(g.Note, "errors")
		if g.Example != nil && g.Example.Verdict == bundle.Errored {
			why = words.Clip(strings.TrimSpace(g.Example.Reason), 80)
		}
		return Incomplete, fmt.Sprintf("gave no verdict on %d of %d rows: %s", g.Undecided(), g.Undecided()+g.Decided(), why)
	case blocking && g.Status == results.StatusInvalid && g.Owner == "":
		return Incomplete, "cannot be tied to any rows: " + g.Note
	case change == results.Lost:
		return Incomplete, "has no rows, but had in the baseline"
	}
	return "", ""
}

func gate(run *results.Run) results.Gate {
	reasons := map[string][]string{}
	if run.Stopped != "" {
		reasons[Incomplete] = []string{"stopped early: " + run.Stopped}
	}
	if cases := run.Cases; cases != nil && len(cases.Errors) > 0 {
		reasons[Incomplete] = append(reasons[Incomplete], fmt.Sprintf("%d of %d cases ended in an error", len(cases.Errors), cases.Count))
	}
	reasons[Incomplete] = append(reasons[Incomplete], run.Gaps...)
	decided, idle := 0, map[string][]string{}
	for _, g := range run.Graders {
		decided += g.Decided()
		if status, reason := Objection(g); status == Incomplete && g.Status == results.StatusNotRun && g.Decided() == 0 {
			idle[g.Note] = append(idle[g.Note], g.ID+" "+reason)
		} else if status != "" {
			reasons[status] = append(reasons[status], g.ID+" "+reason)
		}
	}
	for _, note := range slices.Sorted(maps.Keys(idle)) {
		if count := len(idle[note]); count > 1 {
			idle[note] = []string{fmt.Sprintf("%d blocking graders gave no verdict: %s", count, note)}
		}
		reasons[Incomplete] = append(reasons[Incomplete], idle[note]...)
	}
	if decided == 0 {
		reasons[Incomplete] = append(reasons[Incomplete], "nothing was graded: "+whyNothing(run))
	}
	switch all := slices.Concat(reasons[Failed], reasons[Incomplete]); {
	case len(reasons[Failed]) > 0:
		return results.Gate{Status: Failed, ExitCode: 1, Reasons: all}
	case len(all) > 0:
		return results.Gate{Status: Incomplete, ExitCode: 3, Reasons: all}
	}
	return results.Gate{Status: Passed}
}

func whyNothing(run *results.Run) string {
	switch {
	case len(run.Graders) == 0 && len(run.LeftOut) > 0:
		return "the filters leave no grader"
	case len(run.Graders) == 0:
		return "the bundle has no graders"
	case run.Rows.Read == 0:
		return "there are no rows. Name a file of rows or traces or, if you have none, run your product with --target: /evals:write-cases prepares that"
	case run.Rows.Matched == 0:
		return "no row that can be graded belongs to a call site of the bundle"
	}
	return "no grader gave a verdict"
}
