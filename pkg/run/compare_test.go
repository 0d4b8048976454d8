package run

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"evals/pkg/bundle"
	"evals/pkg/results"
	"evals/pkg/rows"
)

// simulated is a judged run of 200 rows, whose ids start at firstID.
func simulated(baseline *results.Baseline, graders, firstID int, passes func(grader, row int) bool) (*results.Run, *results.Baseline) {
	s, item := &series{name: "site"}, &rows.Item{}
	for row := range 200 {
		s.keys = append(s.keys, uint64(firstID+row))
	}
	run := &results.Run{}
	var tallies []*tally
	for g := range graders {
		summary := &results.Grader{ID: fmt.Sprint(g), Policy: results.Block}
		t := newTally(&bundle.Grader{ID: summary.ID}, &Grader{DecidedBy: results.ByJudge}, summary, baseline)
		t.series, t.perVerdict = s, 1
		for row, key := range s.keys {
			verdict := results.Fail
			if passes(g, row) {
				verdict = results.Pass
			}
			t.record(unit{item: item, key: key, position: row}, Outcome{Verdict: verdict})
		}
		tallies, run.Graders = append(tallies, t), append(run.Graders, summary)
	}
	if baseline != nil {
		compare(tallies)
	}
	run.Gate = gate(run)
	return run, baselineOf(tallies)
}

func TestBaselineGateBySimulation(t *testing.T) {
	const trials = 400
	for name, firstID := range map[string]int{"paired": 0, "mixed": 100, "unpaired": 1000} {
		for _, graders := range []int{1, 12} {
			t.Run(fmt.Sprint(name, graders), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(uint64(graders), uint64(firstID)))
				alarms, catches := 0, 0
				for range trials {
					rates := make([]float64, graders)
					for g := range rates {
						rates[g] = 0.70 + 0.25*random.Float64()
					}
					passes := func(g, _ int) bool { return random.Float64() < rates[g] }
					failsGate := func(before, after float64) int {
						rates[0] = before
						_, baseline := simulated(nil, graders, 0, passes)
						rates[0] = after
						run, _ := simulated(baseline, graders, firstID, passes)
						return run.Gate.ExitCode
					}
					alarms += failsGate(rates[0], rates[0])
					catches += failsGate(0.95, 0.80)
				}
				t.Logf("false alarms %.1f%%, caught %.1f%%", 100*float64(alarms)/trials, 100*float64(catches)/trials)
				if alarms > trials*5/100 || catches < trials*90/100 {
					t.Fail()
				}
			})
		}
	}
}
