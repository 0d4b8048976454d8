package run

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evals/pkg/results"
	"evals/pkg/sorting"
)

// The calls and the repeats of one case are not independent, so in a run of cases each grader counts a
// case once, with the worst verdict that any of its rows got.

// caseRun says which run of which case a row came from.
type caseRun struct {
	id      string
	attempt int
}

var worstVerdictFirst = []results.Verdict{results.Fail, results.Error, results.NotRun, results.Scored, results.Pass, results.NotApplicable}

// rankOf is a verdict's place in worstVerdictFirst.
func rankOf(letter byte) int {
	return slices.IndexFunc(worstVerdictFirst, func(v results.Verdict) bool { return v.Letter() == letter })
}

// foldCases reduces the tallies from rows to cases, and lists the flaky ones.
func foldCases(tallies []*tally, summary *results.Cases, baseline *results.Baseline) {
	for _, t := range tallies {
		summary.Flaky = append(summary.Flaky, t.flaky()...)
		// More runs are more chances to fail, so a baseline is met with no more than it had.
		if baseline != nil && baseline.Repeat < summary.Repeat {
			t.comparable = &tally{before: t.before, summary: new(*t.summary)}
			t.foldInto(t.comparable, baseline.Repeat)
		}
		t.foldInto(t, summary.Repeat)
	}
	sorting.Sort(summary.Flaky, func(a, b results.Flaky) int {
		return cmp.Or(strings.Compare(a.Case, b.Case), strings.Compare(a.Grader, b.Grader))
	})
}

// foldInto gives folded one row for each case, from its first attempts.
func (t *tally) foldInto(folded *tally, attempts int) {
	var ranks []int
	cases, positions, ids := &series{name: t.series.name}, map[string]int{}, map[int]string{}
	for i, letter := range t.letters {
		from := t.series.caseRuns[i]
		switch position, seen := positions[from.id]; {
		case from.attempt > attempts:
		case seen:
			ranks[position] = min(ranks[position], rankOf(letter))
		default:
			positions[from.id], ids[len(ranks)] = len(ranks), from.id
			ranks, cases.keys = append(ranks, rankOf(letter)), append(cases.keys, t.series.keys[i])
		}
	}
	folded.series, folded.rowIDs, folded.letters = cases, ids, nil
	counts := results.Counts{}
	for _, rank := range ranks {
		folded.letters = append(folded.letters, worstVerdictFirst[rank].Letter())
		*counts.Of(worstVerdictFirst[rank])++
	}
	counts.Scored = t.summary.Scored // a mean takes every score
	folded.summary.Counts = counts
}

func (t *tally) flaky() []results.Flaky {
	failed := map[caseRun]bool{}
	for i, letter := range t.letters {
		if letter == failLetter || letter == passLetter || letter == results.NotApplicable.Letter() {
			failed[t.series.caseRuns[i]] = failed[t.series.caseRuns[i]] || letter == failLetter
		}
	}
	byCase := map[string]results.Flaky{}
	for from, did := range failed {
		entry := byCase[from.id]
		if entry.Case, entry.Grader, entry.Runs = from.id, t.summary.ID, entry.Runs+1; did {
			entry.Failed++
		}
		byCase[from.id] = entry
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(byCase)), func(f results.Flaky) bool { return f.Failed == 0 || f.Failed == f.Runs })
}
