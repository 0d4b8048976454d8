package run

import (
	"strings"

	"evals/pkg/base/stats"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// falseAlarms is the most often that an unchanged product may fail the gate: one tail of the 95% used everywhere else.
const falseAlarms = 0.025

// collapseRows that passed and now fail, with none left passing, are a regression however many graders there are
// to correct for. Chance does that to a grader that passes 70% of rows once in 2,400 runs, and at 85% once in 30,000.
const collapseRows = 5

var (
	passLetter          = bundle.Pass.Letter()
	failLetter          = bundle.Fail.Letter()
	notApplicableLetter = bundle.NotApplicable.Letter()
)

func isDecided(letter byte) bool {
	return letter == passLetter || letter == failLetter || letter == notApplicableLetter
}

func failures(letters string) int { return strings.Count(letters, string(failLetter)) }

// compare sets every grader against the baseline. Blocking graders are corrected for their
// own number, so that adding graders which cannot fail the gate does not blunt it.
func compare(tallies []*tally) {
	families := map[bool][]*results.Comparison{}
	for _, t := range tallies {
		if t.summary.Status == results.StatusDisabled {
			continue
		}
		t.summary.Comparison = t.compare()
		if blocking := t.summary.Policy == results.Block; t.summary.Comparison.PValue != nil {
			families[blocking] = append(families[blocking], t.summary.Comparison)
		}
	}
	for _, family := range families {
		var pValues []float64
		for _, c := range family {
			pValues = append(pValues, *c.PValue)
		}
		for i, corrected := range stats.Holm(pValues) {
			if family[i].PValue = &corrected; corrected <= falseAlarms {
				family[i].Change = results.Regressed
			}
		}
	}
}

func (t *tally) compare() *results.Comparison {
	before, now := t.before, t.summary
	c := &results.Comparison{Change: results.Unchanged, Pass: before.count(bundle.Pass), Fail: before.count(bundle.Fail), Mean: before.Mean}
	shift, broke := t.pair(c)
	switch {
	case len(t.letters) == 0 && before.Verdicts != "":
		c.Change = results.Lost
	case c.Pass+c.Fail+before.count(bundle.Scored) == 0:
		c.Change = results.New
	case now.Pass+now.Fail == 0:
	case now.DecidedBy == results.ByCheck && c.Fail == 0:
		if c.Test = "first_failure"; now.Fail > 0 {
			c.Change = results.Regressed
		}
	case broke >= collapseRows && now.Pass == 0:
		c.Test, c.Change = "all_broke", results.Regressed
	default:
		c.PValue = new(shift.PWorse())
		switch {
		case c.Paired == 0:
			c.Test = "unpaired"
		case shift.Unpaired.Compares():
			c.Test = "mixed"
		default:
			c.Test = "paired"
		}
	}
	return c
}

// pair lines rows up by key. Rows that share a key pair in their order.
// broke counts those that passed in every run before, and fail in every run now.
func (t *tally) pair(c *results.Comparison) (shift stats.Shift, broke int) {
	old, now := t.before.BaselineVerdicts, results.BaselineVerdicts{Verdicts: string(t.letters), Runs: t.runs}
	// first and next chain the baseline's positions for each key, counting from 1.
	first, next := make(map[uint64]int, len(old.Verdicts)), make([]int, len(old.Verdicts)+1)
	for i := len(old.Verdicts); i > 0; i-- {
		key := t.before.key(i - 1)
		first[key], next[i] = i, first[key]
	}
	paired := make([]bool, len(old.Verdicts))
	for position, key := range t.series.keys {
		was, is := "", runsOf(&now, position)
		if i := first[key]; i > 0 {
			first[key], was = next[i], runsOf(&old, i-1)
			paired[i-1] = is != ""
			t.noteChange(c, old.Verdicts[i-1], position)
		}
		if was == "" || is == "" {
			countFirstRun(is, &shift.Unpaired.NewPass, &shift.Unpaired.NewFail)
			continue
		}
		c.Paired++
		addPair(&shift, was, is)
		if failures(is) == len(is) && strings.Count(was, string(passLetter)) == len(was) {
			broke++
		}
	}
	for i, isPaired := range paired {
		if !isPaired {
			countFirstRun(runsOf(&old, i), &shift.Unpaired.OldPass, &shift.Unpaired.OldFail)
		}
	}
	return shift, broke
}

// runsOf gives the letter of each run in which a row got a verdict.
func runsOf(verdicts *results.BaselineVerdicts, row int) string {
	switch {
	case verdicts.Runs != nil:
		return verdicts.Runs[row]
	case isDecided(verdicts.Verdicts[row]):
		return verdicts.Verdicts[row : row+1]
	}
	return ""
}

// countFirstRun leaves out the repeats, which say nothing new when a case is set against other cases.
func countFirstRun(runs string, passes, fails *int) {
	switch {
	case runs == "":
	case runs[0] == passLetter:
		*passes++
	case runs[0] == failLetter:
		*fails++
	}
}

// addPair takes "not applicable" for "did not fail": a failure where the grader once had nothing to look at is a new one.
func addPair(shift *stats.Shift, was, is string) {
	table := stats.Table{OldPass: len(was) - failures(was), OldFail: failures(was), NewPass: len(is) - failures(is), NewFail: failures(is)}
	switch single := len(was)+len(is) == 2 && was[0] != notApplicableLetter && is[0] != notApplicableLetter; {
	case single && was == is:
		shift.Steady++
	case single && table.NewFail > 0:
		shift.Broke++
	case single:
		shift.Fixed++
	case table.OldFail+table.NewFail > 0 && table.OldPass+table.NewPass > 0:
		shift.Others = append(shift.Others, table)
	}
}

func (t *tally) noteChange(c *results.Comparison, was byte, position int) {
	note := func(ids *[]string, count *int) {
		if *count++; len(*ids) < results.ListLimit {
			*ids = append(*ids, shownID(t.rowIDs[position]))
		}
	}
	if is := t.letters[position]; is == failLetter && was != failLetter {
		note(&c.NewlyFailing, &c.NewlyFailingCount)
	} else if is == passLetter && was == failLetter {
		note(&c.NewlyFixed, &c.NewlyFixedCount)
	}
}
