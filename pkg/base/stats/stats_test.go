package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"evals/pkg/base/stats"
)

func near(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 5e-5)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestKnownValues(t *testing.T) {
	near(t, "corrected", stats.Corrected(stats.Of(400, 1000), stats.Of(140, 200), stats.Of(180, 200)), &stats.Estimate{Value: 1.0 / 6, Low: 0.0564, High: 0.2627})
	near(t, "Wilson", stats.Of(81, 263).Wilson(), &stats.Estimate{Value: 0.30799, Low: 0.2553, High: 0.3662})
	near(t, "Wilson at none", stats.Of(0, 20).Wilson(), &stats.Estimate{High: 0.16113})
	near(t, "kappa", *stats.Confusion{TruePass: 20, FalseFail: 5, FalsePass: 10, TrueFail: 15}.Kappa(), 0.4)
	near(t, "McNemar", stats.Shift{Broke: 8, Fixed: 2, Steady: 90}.PWorse(), 56.0/1024)
	near(t, "Fisher", stats.Shift{Unpaired: stats.Table{OldPass: 3, OldFail: 1, NewPass: 1, NewFail: 3}}.PWorse(), 17.0/70)
	near(t, "both", stats.Shift{Broke: 2, Unpaired: stats.Table{OldPass: 2, NewFail: 2}}.PWorse(), 1.0/4/6)
	near(t, "five of five", stats.Shift{Broke: 5}.PWorse(), 1.0/1024)
	near(t, "repeats", stats.Shift{Broke: 1, Others: []stats.Table{{OldPass: 3, NewFail: 3}, {OldFail: 3, NewFail: 3}}}.PWorse(), 1.0/2/20)
	near(t, "no rows", stats.Shift{}.PWorse(), 1.0)
	near(t, "a million rows", stats.Shift{Broke: 50_000, Fixed: 50_001, Unpaired: stats.Table{OldPass: 1e6, NewPass: 1e6}}.PWorse(), 0.50252)
	near(t, "Holm", stats.Holm([]float64{0.04, 0.01, 0.03, 0.005}), []float64{0.06, 0.03, 0.06, 0.02})
}

// Every outcome of a few pairs is weighed, so this is the test's true rate of false alarms and no estimate.
func TestFewPairsKeepTheLevel(t *testing.T) {
	factorial := func(n int) float64 { return math.Gamma(float64(n + 1)) }
	for pairs := 1; pairs <= 20; pairs++ {
		for _, passRate := range []float64{0.5, 0.7, 0.9} {
			flip, alarms := passRate*(1-passRate), map[float64]float64{0.001: 0, 0.005: 0, 0.025: 0}
			for broke := range pairs + 1 {
				for fixed := range pairs + 1 - broke {
					s := stats.Shift{Broke: broke, Fixed: fixed, Steady: pairs - broke - fixed}
					ways, p := factorial(pairs)/factorial(broke)/factorial(fixed)/factorial(s.Steady), s.PWorse()
					for level := range alarms {
						if p <= level {
							alarms[level] += ways * math.Pow(flip, float64(broke+fixed)) * math.Pow(1-2*flip, float64(s.Steady))
						}
					}
				}
			}
			for level, rate := range alarms {
				if rate > level {
					t.Errorf("%d pairs that pass %v of the time: %v false alarms at a level of %v", pairs, passRate, rate, level)
				}
			}
		}
	}
}

func TestNoFigureWithoutEvidence(t *testing.T) {
	if stats.Of(0, 0).Wilson() != nil || (stats.Confusion{TruePass: 9}).Kappa() != nil ||
		stats.Corrected(stats.Of(5, 10), stats.Of(40, 100), stats.Of(60, 100)) != nil {
		t.Error("got a figure")
	}
	if stats.BeatsChance(stats.Of(11, 20), stats.Of(11, 20)) || !stats.BeatsChance(stats.Of(15, 20), stats.Of(15, 20)) {
		t.Error("wrong about chance")
	}
}

func TestCorrectedIntervalHoldsTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int, p float64) stats.Share {
		hits := 0
		for range n {
			if random.Float64() < p {
				hits++
			}
		}
		return stats.Of(hits, n)
	}
	worst := 1.0
	for _, truth := range []float64{0.1, 0.5, 0.8, 0.95} {
		for _, judge := range []struct{ tnr, tpr float64 }{{0.7, 0.9}, {0.9, 0.8}, {0.95, 0.95}} {
			for _, labels := range []int{20, 50, 200} {
				held, given := 0, 0
				for range 2000 {
					observed := draw(300, truth*judge.tpr+(1-truth)*(1-judge.tnr))
					if e := stats.Corrected(observed, draw(labels, judge.tnr), draw(labels, judge.tpr)); e != nil {
						if given++; e.Low <= truth && truth <= e.High {
							held++
						}
					}
				}
				if worst = math.Min(worst, float64(held)/float64(given)); float64(held) < 0.93*float64(given) {
					t.Errorf("truth %v, judge %v, %d labels: held %d of %d times", truth, judge, labels, held, given)
				}
			}
		}
	}
	t.Logf("lowest coverage: %.3f", worst)
}
