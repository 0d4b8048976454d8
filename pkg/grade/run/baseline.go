package run

import (
	"encoding/binary"
	"strings"

	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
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

func (e *earlier) count(verdict bundle.Verdict) int {
	return strings.Count(e.Verdicts, string(verdict.Letter()))
}

func baselineOf(tallies []*tally) *results.Baseline {
	baseline := &results.Baseline{Version: results.Version, Rows: map[string][]byte{}, Graders: map[string]*results.BaselineVerdicts{}}
	for _, t := range tallies {
		if len(t.letters) == 0 {
			continue
		}
		verdicts := &results.BaselineVerdicts{Series: t.series.name, Verdicts: string(t.letters), Runs: t.runs}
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
