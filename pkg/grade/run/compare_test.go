package run

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// suite is some blocking judges that share their rows, whose ids start at firstID.
type suite struct {
	graders, rows, firstID int
	// repeat, unless 0, makes the rows cases. With sameOutput, each gives one output in all its runs.
	repeat     int
	sameOutput bool
	// opening, if set, has each run start with a call whose output is always the same, and gives the verdict on it.
	opening func(verdict func() bundle.Verdict) bundle.Verdict
}

const openingOutput = "Let me look."

func alwaysPasses(func() bundle.Verdict) bundle.Verdict        { return bundle.Pass }
func likeTheRest(verdict func() bundle.Verdict) bundle.Verdict { return verdict() }

// grade returns the gate's exit code.
func (s suite) grade(baseline *results.Baseline, verdict func(grader, row int) bundle.Verdict) (int, *results.Baseline) {
	shared := &series{name: "site"}
	calls := 1
	if s.opening != nil {
		calls = 2
	}
	for row := range s.rows {
		for attempt := 1; attempt <= max(s.repeat, 1); attempt++ {
			outputs := []string{openingOutput, fmt.Sprint(attempt)}
			if s.sameOutput {
				outputs[1] = ""
			}
			for _, output := range outputs[2-calls:] {
				item := &rows.Item{Row: llm.Row{Output: output}, Case: fmt.Sprint(row), Attempt: attempt}
				shared.keys, shared.caseRows = append(shared.keys, uint64(s.firstID+row)), append(shared.caseRows, item)
			}
		}
	}
	run := &results.Run{}
	var tallies []*tally
	for g := range s.graders {
		summary := &results.Grader{ID: fmt.Sprint(g), Policy: results.Block}
		t := newTally(&bundle.Grader{ID: summary.ID}, &Grader{DecidedBy: results.ByJudge}, summary, baseline)
		t.series, t.perVerdict = shared, 1
		var cached bundle.Verdict
		for i, item := range shared.caseRows {
			decide := func() bundle.Verdict { return verdict(g, int(shared.keys[i])-s.firstID) }
			outcome := bundle.Outcome{Verdict: cached}
			if item.Output != openingOutput {
				outcome.Verdict = decide()
			} else if item.Attempt == 1 {
				cached = s.opening(decide)
				outcome.Verdict = cached
			}
			t.record(unit{item: item, key: shared.keys[i], position: i}, outcome)
		}
		tallies, run.Graders = append(tallies, t), append(run.Graders, summary)
	}
	if s.repeat > 0 {
		foldCases(tallies, &results.Cases{Repeat: s.repeat})
	}
	if baseline != nil {
		compare(tallies)
	}
	return gate(run).ExitCode, baselineOf(tallies)
}

func verdictOf(passes bool) bundle.Verdict {
	if passes {
		return bundle.Pass
	}
	return bundle.Fail
}

// redShare is how often the gate fails when judges pass 70-95% of rows and, if it falls, the first goes from 95% to 80%.
func redShare(before, after suite, falls bool) float64 {
	const trials = 400
	random, red := rand.New(rand.NewPCG(uint64(after.graders), uint64(after.firstID))), 0
	for range trials {
		rates := make([]float64, after.graders)
		for g := range rates {
			rates[g] = 0.70 + 0.25*random.Float64()
		}
		verdict := func(g, _ int) bundle.Verdict { return verdictOf(random.Float64() < rates[g]) }
		if falls {
			rates[0] = 0.95
		}
		_, baseline := before.grade(nil, verdict)
		if falls {
			rates[0] = 0.80
		}
		if code, _ := after.grade(baseline, verdict); code != 0 {
			red++
		}
	}
	return float64(red) / trials
}

func TestBaselineGateBySimulation(t *testing.T) {
	for name, firstID := range map[string]int{"paired": 0, "mixed": 100, "unpaired": 1000} {
		for _, graders := range []int{1, 12} {
			t.Run(fmt.Sprint(name, graders), func(t *testing.T) {
				t.Parallel()
				before, after := suite{graders: graders, rows: 200}, suite{graders: graders, rows: 200, firstID: firstID}
				alarms, caught := redShare(before, after, false), redShare(before, after, true)
				if t.Logf("false alarms %.1f%%, caught %.1f%%", 100*alarms, 100*caught); alarms > 0.05 || caught < 0.9 {
					t.Fail()
				}
			})
		}
	}
}

func TestFewCasesRaiseFewFalseAlarms(t *testing.T) {
	for _, graders := range []int{1, 30} {
		for _, c := range []struct{ cases, before, after int }{{3, 1, 1}, {5, 1, 1}, {15, 1, 1}, {5, 3, 3}, {5, 1, 3}} {
			t.Run(fmt.Sprint(graders, c), func(t *testing.T) {
				t.Parallel()
				alarms := redShare(suite{graders: graders, rows: c.cases, repeat: c.before}, suite{graders: graders, rows: c.cases, repeat: c.after}, false)
				if t.Logf("false alarms %.1f%%", 100*alarms); alarms > 0.05 {
					t.Fail()
				}
			})
		}
	}
}

// With no cache from the baseline's run, the judge may decide the opening anew, and that verdict is then in every repeat.
func TestAConstantCallRaisesFewFalseAlarms(t *testing.T) {
	for _, s := range []suite{{graders: 1, rows: 3}, {graders: 1, rows: 5}, {graders: 1, rows: 15}, {graders: 10, rows: 5}} {
		for name, opening := range map[string]func(func() bundle.Verdict) bundle.Verdict{"passes": alwaysPasses, "varies": likeTheRest} {
			t.Run(fmt.Sprint(name, s.graders, "x", s.rows), func(t *testing.T) {
				t.Parallel()
				s := suite{graders: s.graders, rows: s.rows, repeat: 4, opening: opening}
				alarms := redShare(s, s, false)
				if t.Logf("false alarms %.1f%%", 100*alarms); alarms > 0.05 {
					t.Fail()
				}
			})
		}
	}
}

func TestWhatFewCasesCanShow(t *testing.T) {
	for _, c := range []struct {
		suite
		// So many cases of the first grader were as given, and now fail. All else passes.
		broken int
		were   bundle.Verdict
		code   int
	}{
		{suite{graders: 100, rows: 5, repeat: 1}, 5, bundle.Pass, 1},
		{suite{graders: 1, rows: 3, repeat: 1}, 3, bundle.Pass, 1},
		{suite{graders: 1, rows: 5, repeat: 1}, 4, bundle.Pass, 1},
		{suite{graders: 1, rows: 5, repeat: 1}, 2, bundle.Pass, 0},
		{suite{graders: 1, rows: 7, repeat: 1}, 6, bundle.NotApplicable, 1},
		{suite{graders: 1, rows: 15, repeat: 4}, 1, bundle.Pass, 1},
		{suite{graders: 100, rows: 15, repeat: 4}, 2, bundle.Pass, 1},
		{suite{graders: 1, rows: 15, repeat: 4, sameOutput: true}, 2, bundle.Pass, 0},
		{suite{graders: 1, rows: 5, repeat: 4, opening: alwaysPasses}, 3, bundle.Pass, 1},
		{suite{graders: 1, rows: 5, repeat: 4, opening: likeTheRest}, 1, bundle.Pass, 1},
		{suite{graders: 1, rows: 15, repeat: 4, opening: alwaysPasses, sameOutput: true}, 2, bundle.Pass, 0},
	} {
		with := func(verdict bundle.Verdict) func(int, int) bundle.Verdict {
			return func(g, row int) bundle.Verdict {
				if g == 0 && row < c.broken {
					return verdict
				}
				return bundle.Pass
			}
		}
		_, baseline := c.grade(nil, with(c.were))
		if code, _ := c.grade(baseline, with(bundle.Fail)); code != c.code {
			t.Errorf("%+v: exit %d", c, code)
		}
	}
}
