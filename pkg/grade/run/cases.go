package run

import (
	"cmp"
	"slices"
	"strings"

	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// gradedCase is what one grader made of a case.
type gradedCase struct {
	id  string
	key uint64
	// runs is by attempt.
	runs []caseRun
}

type caseRun struct {
	// letter is the worst verdict among the run's rows, and 0 if it had none.
	letter byte
	// fresh is the same among the rows that the judge had not seen in another run. The others' verdicts are the cached ones.
	fresh byte
}

// echoes reports whether the run is no new evidence: it has no new row, or it fails by an old one alone.
func (r caseRun) echoes() bool {
	return r.fresh == 0 || r.letter == failLetter && r.fresh != failLetter
}

var worstVerdictFirst = []bundle.Verdict{bundle.Fail, bundle.Errored, bundle.NotRun, bundle.Scored, bundle.Pass, bundle.NotApplicable}

func worstOf(letters ...byte) bundle.Verdict {
	return worstVerdictFirst[slices.IndexFunc(worstVerdictFirst, func(v bundle.Verdict) bool { return slices.Contains(letters, v.Letter()) })]
}

// foldCases reduces the tallies from rows to cases, and lists the flaky ones.
// The calls of one case are not independent, so each grader counts it once, with its worst verdict.
func foldCases(tallies []*tally, summary *results.Cases) {
	for _, t := range tallies {
		cases := t.byCase(summary.Repeat)
		t.series, t.letters, t.rowIDs = &series{name: t.series.name}, nil, map[int]string{}
		t.summary.Counts = results.Counts{Scored: t.summary.Scored} // a mean takes every score
		for position, c := range cases {
			var all, decided, distinct []byte
			for _, run := range c.runs {
				if all = append(all, run.letter); isDecided(run.letter) {
					if decided = append(decided, run.letter); !run.echoes() {
						distinct = append(distinct, run.letter)
					}
				}
			}
			worst := worstOf(all...)
			t.series.keys, t.letters, t.rowIDs[position] = append(t.series.keys, c.key), append(t.letters, worst.Letter()), c.id
			if worst != bundle.Scored {
				*t.summary.Of(worst)++
			}
			if summary.Repeat > 1 {
				t.runs = append(t.runs, string(distinct))
			}
			if failed := failures(string(decided)); 0 < failed && failed < len(decided) {
				summary.Flaky = append(summary.Flaky, results.Flaky{Case: c.id, Grader: t.summary.ID, Failed: failed, Runs: len(decided)})
			}
		}
	}
	slices.SortStableFunc(summary.Flaky, func(a, b results.Flaky) int {
		return cmp.Or(strings.Compare(a.Case, b.Case), strings.Compare(a.Grader, b.Grader))
	})
}

func (t *tally) byCase(repeat int) (cases []*gradedCase) {
	type question struct{ caseID, digest string }
	byID, firstAsked := map[string]*gradedCase{}, map[question]int{}
	for i, letter := range t.letters {
		item := t.series.caseRows[i]
		if byID[item.Case] == nil {
			byID[item.Case] = &gradedCase{item.Case, t.series.keys[i], make([]caseRun, repeat)}
			cases = append(cases, byID[item.Case])
		}
		run := &byID[item.Case].runs[item.Attempt-1]
		if run.letter = worstOf(run.letter, letter).Letter(); repeat > 1 && t.grader.DecidedBy == results.ByJudge && isDecided(letter) {
			asked := question{item.Case, bundle.Hash([]byte(prompt.Record(&item.Row)))}
			if firstAsked[asked] = cmp.Or(firstAsked[asked], item.Attempt); firstAsked[asked] != item.Attempt {
				continue
			}
		}
		run.fresh = worstOf(run.fresh, letter).Letter()
	}
	return cases
}

// unreached names the sites and chains whose graders got no rows for want of cases.
func unreached(graders []*results.Grader, haveCases map[string]bool) (ids []string) {
	for _, g := range graders {
		if g.Status == results.StatusNoRows && !haveCases[g.Owner] {
			ids = append(ids, g.Owner)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
