// Package stats holds the estimates and exact tests behind rates, calibration and the baseline gate.
package stats

import "math"

// z is the normal quantile of every interval here: 95%, two-sided.
const z = 1.959964

// Estimate is a share between 0 and 1 with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share is a proportion and the number of observations behind it. N is fractional for weighted ones.
type Share struct {
	Value float64 `json:"value"`
	N     float64 `json:"n"`
}

// Of is the share that hits make of total. It is zero when total is.
func Of(hits, total int) Share {
	if total == 0 {
		return Share{}
	}
	return Share{float64(hits) / float64(total), float64(total)}
}

// Wilson gives the share with its score interval, or nil without observations.
func (s Share) Wilson() *Estimate {
	if s.N == 0 {
		return nil
	}
	centre := (s.N*s.Value + z*z/2) / (s.N + z*z)
	half := z * math.Sqrt(s.N*s.Value*(1-s.Value)+z*z/4) / (s.N + z*z)
	// Rounding must not leave 0 of n, or n of n, outside its own interval.
	return &Estimate{s.Value, min(clip(centre-half), s.Value), max(clip(centre+half), s.Value)}
}

// Tally adds up observations that stand for unequal numbers of rows.
type Tally struct{ hits, total, squares float64 }

// Add counts one observation.
func (t *Tally) Add(hit bool, weight float64) {
	if hit {
		t.hits += weight
	}
	t.total += weight
	t.squares += weight * weight
}

// Share gives the weighted proportion, with Kish's effective sample size.
func (t *Tally) Share() Share {
	if t.total == 0 {
		return Share{}
	}
	return Share{t.hits / t.total, t.total * t.total / t.squares}
}

// Corrected estimates the true pass rate from the rate that a judge reported and the judge's own
// TNR and TPR. The interval is that of Lee et al. (arXiv 2511.21140), which allows for the graded
// sample as well as for the labels. It is nil for a judge that is no better than chance.
func Corrected(observed, tnr, tpr Share) *Estimate {
	q0, v0 := smoothed(tnr)
	q1, v1 := smoothed(tpr)
	if observed.N == 0 || tnr.N == 0 || tpr.N == 0 || tnr.Value+tpr.Value <= 1 || q0+q1 <= 1 {
		return nil
	}
	n := observed.N + z*z
	p := (observed.N*observed.Value + z*z/2) / n
	t := (p + q0 - 1) / (q0 + q1 - 1)
	shift := 2 * z * z * (t*v1 - (1-t)*v0)
	se := math.Sqrt(p*(1-p)/n+(1-t)*(1-t)*v0+t*t*v1) / (q0 + q1 - 1)
	return &Estimate{
		Value: clip((observed.Value + tnr.Value - 1) / (tnr.Value + tpr.Value - 1)),
		Low:   clip(t + shift - z*se),
		High:  clip(t + shift + z*se),
	}
}

// BeatsChance reports whether TPR + TNR exceeds 1 by more than the labels' own noise, one-sided at 95%.
func BeatsChance(tnr, tpr Share) bool {
	const oneSidedZ = 1.645
	q0, v0 := smoothed(tnr)
	q1, v1 := smoothed(tpr)
	return q0+q1-1 > oneSidedZ*math.Sqrt(v0+v1)
}

// smoothed adds one hit and one miss, and returns the share with its variance.
func smoothed(s Share) (value, variance float64) {
	value = (s.N*s.Value + 1) / (s.N + 2)
	return value, value * (1 - value) / (s.N + 2)
}

func clip(share float64) float64 { return min(max(share, 0), 1) }

// Confusion counts a grader's verdicts against people's. "Positive" is pass.
type Confusion struct {
	TruePass  int `json:"true_pass"`
	FalseFail int `json:"false_fail"` // labelled pass, graded fail
	FalsePass int `json:"false_pass"` // labelled fail, graded pass
	TrueFail  int `json:"true_fail"`
}

// Add counts one row.
func (c *Confusion) Add(labelledPass, gradedPass bool) {
	switch {
	case labelledPass && gradedPass:
		c.TruePass++
	case labelledPass:
		c.FalseFail++
	case gradedPass:
		c.FalsePass++
	default:
		c.TrueFail++
	}
}

// Kappa is Cohen's agreement beyond chance, or nil when both sides only ever gave the same one verdict.
func (c Confusion) Kappa() *float64 {
	room := (c.TruePass+c.FalsePass)*(c.FalsePass+c.TrueFail) + (c.TruePass+c.FalseFail)*(c.FalseFail+c.TrueFail)
	if room == 0 {
		return nil
	}
	return new(2 * float64(c.TruePass*c.TrueFail-c.FalseFail*c.FalsePass) / float64(room))
}
