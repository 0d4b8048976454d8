package webpage

import (
	"slices"
	"time"

	"evals/pkg/base/stats"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

const (
	// trendRuns is how many runs the plots go back.
	trendRuns = 30
	// pastListed bounds the reasons and the failing graders that are kept of an earlier run.
	pastListed = 20
)

// pastRun is what the plots and a run's panel need of it.
type pastRun struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at"`
	Gate      string    `json:"gate"`
	Reasons   []string  `json:"reasons"`
	Selection string    `json:"selection,omitempty"`
	Rows      int       `json:"rows"`
	Failing   int       `json:"failing"`
	// Worst has the first of the failing graders.
	Worst []pastFailure `json:"worst"`
	// Figures has each grader's pass rate, or its mean score.
	Figures map[string]stats.Estimate `json:"figures"`
}

type pastFailure struct {
	ID   string `json:"id"`
	Pass int    `json:"pass"`
	Fail int    `json:"fail"`
}

func summarise(run *results.Run) pastRun {
	past := pastRun{
		ID: run.ID, StartedAt: run.StartedAt, Gate: run.Gate.Status, Reasons: run.Gate.Reasons[:min(len(run.Gate.Reasons), pastListed)],
		Selection: run.Selection, Rows: run.Rows.Matched, Figures: map[string]stats.Estimate{},
	}
	for _, grader := range run.Graders {
		if grader.Status == results.StatusFailed {
			if past.Failing++; past.Failing <= pastListed {
				past.Worst = append(past.Worst, pastFailure{grader.ID, grader.Pass, grader.Fail})
			}
		}
		if grader.PassRate != nil {
			past.Figures[grader.ID] = *grader.PassRate
		} else if scores := grader.Scores; scores != nil {
			past.Figures[grader.ID] = stats.Estimate{Value: scores.Mean, Low: scores.Mean, High: scores.Mean}
		}
	}
	return past
}

// leftOut names the bundle's graders that the last of the runs does not have, and an earlier one does.
func leftOut(b *bundle.Bundle, runs []*results.Run) (graders []*results.Grader) {
	seen := map[string]bool{}
	for i, run := range slices.Backward(runs) {
		for _, g := range run.Graders {
			if !seen[g.ID] && i < len(runs)-1 && b.Grader(g.ID) != nil {
				graders = append(graders, &results.Grader{ID: g.ID, Name: g.Name, Owner: g.Owner, Kind: g.Kind, Severity: g.Severity, Policy: g.Policy, Rule: g.Rule})
			}
			seen[g.ID] = true
		}
	}
	return graders
}
