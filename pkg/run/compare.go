package run

import (
	"cmp"
	"encoding/binary"
	"strings"

	"evals/pkg/results"
	"evals/pkg/stats"
)

// falseAlarms is the most often that an unchanged product may fail the gate: one tail of the 95% used everywhere else.
const falseAlarms = 0.025

var (
	passLetter = results.Pass.Letter()
	failLetter = results.Fail.Letter()
)

// earlier is one grader's part of a baseline.
type earlier struct {
	results.BaselineVerdicts
	keys   []byte
	failed map[uint64]bool
}

func earlierOf(baseline *results.Baseline, graderID string) *earlier {
	e := &earlier{failed: map[uint64]bool{}}
	if verdicts := baseline.Graders[graderID]; verdicts != nil {
		e.BaselineVerdicts, e.keys = *verdicts, baseline.Rows[verdicts.Series]
	}
	for i, letter := range []byte(e.Verdicts) {
		if letter == failLetter {
			e.failed[e.key(i)] = true
		}
	}
	return e
}

func (e *earlier) key(i int) uint64 { return binary.BigEndian.Uint64(e.keys[i*results.KeyBytes:]) }

func (e *earlier) count(verdict results.Verdict) int {
	return strings.Count(e.Verdicts, string(verdict.Letter()))
}

func baselineOf(tallies []*tally) *results.Baseline {
	baseline := &results.Baseline{Version: results.Version, Rows: map[string][]byte{}, Graders: map[string]*results.BaselineVerdicts{}}
	for _, t := range tallies {
		if len(t.letters) == 0 {
			continue
		}
		verdicts := &results.BaselineVerdicts{Series: t.series.name, Verdicts: string(t.letters)}
		if t.summary.Scores != nil {
			verdicts.Mean = &t.summary.Scores.Mean
		}
		baseline.Graders[t.summary.ID] = verdicts
		if baseline.Rows[t.series.name] == nil {
			keys := make([]byte, 0, len(t.series.keys)*results.KeyBytes)
			for _, key := range t.series.keys {
				keys = binary.BigEndian.AppendUint64(keys, key)
			}
			baseline.Rows[t.series.name] = keys
		}
	}
	return baseline
}

// compare sets every grader against the baseline. Blocking graders are corrected for their
// own number, so that adding graders which cannot fail the gate does not blunt it.
func compare(tallies []*tally) {
	families := map[bool][]*results.Comparison{}
	for _, t := range tallies {
		if t.summary.Status == results.StatusDisabled {
			continue
		}
		t.summary.Comparison = cmp.Or(t.comparable, t).compare()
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
	c := &results.Comparison{Change: results.Unchanged, Pass: before.count(results.Pass), Fail: before.count(results.Fail), Mean: before.Mean}
	shift := t.pair(c)
	switch {
	case len(t.letters) == 0 && before.Verdicts != "":
		c.Change = results.Lost
	case c.Pass+c.Fail+before.count(results.Scored) == 0:
		c.Change = results.New
	case now.Pass+now.Fail == 0:
	case now.DecidedBy == results.ByCheck && c.Fail == 0:
		if c.Test = "first_failure"; now.Fail > 0 {
			c.Change = results.Regressed
		}
	default:
		c.PValue = new(shift.PWorse())
		switch c.Paired {
		case 0:
			c.Test = "unpaired"
		case now.Pass + now.Fail, c.Pass + c.Fail:
			c.Test = "paired"
		default:
			c.Test = "mixed"
		}
	}
	return c
}

// pair lines rows up by key. Rows that share a key pair in their order.
func (t *tally) pair(c *results.Comparison) stats.Shift {
	shift := stats.Shift{OldPass: c.Pass, OldFail: c.Fail, NewPass: t.summary.Pass, NewFail: t.summary.Fail}
	// first and next chain the baseline's positions for each key, counting from 1.
	first, next := make(map[uint64]int, len(t.before.Verdicts)), make([]int, len(t.before.Verdicts)+1)
	for i := len(t.before.Verdicts); i > 0; i-- {
		key := t.before.key(i - 1)
		first[key], next[i] = i, first[key]
	}
	note := func(ids *[]string, count *int, position int) {
		if *count++; len(*ids) < results.ListLimit {
			*ids = append(*ids, shownID(t.rowIDs[position]))
		}
	}
	unpaired := map[byte][2]*int{passLetter: {&shift.OldPass, &shift.NewPass}, failLetter: {&shift.OldFail, &shift.NewFail}}
	for position, is := range t.letters {
		key, was := t.series.keys[position], byte(0)
		if i := first[key]; i > 0 {
			was, first[key] = t.before.Verdicts[i-1], next[i]
		}
		if is == failLetter && was != failLetter && was != 0 {
			note(&c.NewlyFailing, &c.NewlyFailingCount, position)
		} else if is == passLetter && was == failLetter {
			note(&c.NewlyFixed, &c.NewlyFixedCount, position)
		}
		if unpaired[was][0] == nil || unpaired[is][1] == nil {
			continue
		}
		c.Paired++
		*unpaired[was][0]--
		*unpaired[is][1]--
		if was != is && is == failLetter {
			shift.Broke++
		} else if was != is {
			shift.Fixed++
		}
	}
	return shift
}
