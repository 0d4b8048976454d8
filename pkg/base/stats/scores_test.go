package stats_test

import (
	"math/rand/v2"
	"testing"

	"evals/pkg/base/stats"
)

func TestScoresThatAllFall(t *testing.T) {
	fall := stats.Scores{Changes: []int{-1, -2, 0, -1, -3, -1}}
	if p, back := fall.PWorse(), fall.Reversed().PWorse(); p != 1.0/32 || back != 1 {
		t.Errorf("got %v and, reversed, %v", p, back)
	}
}

func TestEqualScoresRaiseFewAlarms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []struct{ paired, unpaired int }{{8, 0}, {0, 8}, {30, 30}, {0, 200}} {
		const trials = 2000
		alarms := 0
		for range trials {
			var s stats.Scores
			for range size.paired {
				s.Changes = append(s.Changes, random.IntN(5)-random.IntN(5))
			}
			for range size.unpaired {
				s.Old, s.New = append(s.Old, random.IntN(5)), append(s.New, random.IntN(5))
			}
			if s.PWorse() <= 0.025 {
				alarms++
			}
		}
		if alarms == 0 || alarms > trials*35/1000 {
			t.Errorf("%+v: %d alarms in %d", size, alarms, trials)
		}
	}
}
