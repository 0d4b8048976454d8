package results

import "evals/pkg/suite/bundle"

// Counts has one count for each verdict.
type Counts struct {
	Pass          int `json:"pass"`
	Fail          int `json:"fail"`
	NotApplicable int `json:"not_applicable"`
	Error         int `json:"error"`
	NotRun        int `json:"not_run"`
	Scored        int `json:"scored,omitzero"`
}

// Of returns the place where a verdict is counted.
func (c *Counts) Of(verdict bundle.Verdict) *int {
	switch verdict {
	case bundle.Pass:
		return &c.Pass
	case bundle.Fail:
		return &c.Fail
	case bundle.NotApplicable:
		return &c.NotApplicable
	case bundle.NotRun:
		return &c.NotRun
	case bundle.Scored:
		return &c.Scored
	default:
		return &c.Error
	}
}

// Decided counts the rows that got a verdict or a score.
func (c *Counts) Decided() int { return c.Pass + c.Fail + c.NotApplicable + c.Scored }

// Undecided counts the rows that got neither.
func (c *Counts) Undecided() int { return c.Error + c.NotRun }
