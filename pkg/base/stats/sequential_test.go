package stats

import (
	"math/rand/v2"
	"testing"
)

func TestTheIntervalHoldsAtEveryLook(t *testing.T) {
	const trials, pairs, truth = 300, 200, -0.1
	random, missed := rand.New(rand.NewPCG(3, 4)), 0
	for range trials {
		var d Differences
		left := false
		for range pairs {
			d.Add([]float64{-1, -1, 1, 0, 0, 0, 0, 0, 0, 0}[random.IntN(10)])
			left = left || d.Above(truth, 0.025) || d.Below(truth, 0.025)
		}
		if interval := d.Interval(); left {
			missed++
		} else if interval.Low > truth || interval.High < truth || interval.High-interval.Low > 0.3 {
			t.Fatalf("the interval %+v disagrees with the tests, or is of no use", interval)
		}
	}
	if missed > trials/20 {
		t.Errorf("the truth was ruled out at some look in %d of %d trials", missed, trials)
	}
	if got := (Differences{}).Interval(); got != (Estimate{0, -1, 1}) {
		t.Errorf("without pairs, got %+v", got)
	}
}
