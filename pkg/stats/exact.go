package stats

import (
	"cmp"
	"math"
	"slices"
)

// Shift is how one grader's verdicts differ between two runs.
type Shift struct {
	// Among the rows of both runs: those that went from pass to fail, and the other way.
	Broke, Fixed int
	// The rows that only one run has.
	OldPass, OldFail, NewPass, NewFail int
}

// PWorse is the exact chance of at least this many failures in the new run if nothing had changed.
// With shared rows alone it is McNemar's one-sided test, and with none Fisher's. With both it adds
// the two counts, which are independent, so that no row is thrown away.
func (s Shift) PWorse() float64 {
	flips := s.Broke + s.Fixed
	atLeast := make([]float64, flips+2) // atLeast[k]: k or more of the flips are for the worse
	for k := flips; k >= 0; k-- {
		atLeast[k] = atLeast[k+1] + math.Exp(logChoose(flips, k)-float64(flips)*math.Ln2)
	}
	fails, passes, drawn := s.OldFail+s.NewFail, s.OldPass+s.NewPass, s.NewPass+s.NewFail
	p := 0.0
	for k := max(0, drawn-passes); k <= min(fails, drawn); k++ {
		chance := math.Exp(logChoose(fails, k) + logChoose(passes, drawn-k) - logChoose(fails+passes, drawn))
		p += chance * atLeast[min(max(s.Broke+s.NewFail-k, 0), flips+1)]
	}
	return clip(p)
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// Holm corrects p-values for their number, so that the chance of any false alarm stays below the level.
func Holm(pValues []float64) []float64 {
	order := make([]int, len(pValues))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(pValues[a], pValues[b]) })
	corrected := make([]float64, len(pValues))
	floor := 0.0
	for rank, i := range order {
		floor = max(floor, clip(pValues[i]*float64(len(pValues)-rank)))
		corrected[i] = floor
	}
	return corrected
}
