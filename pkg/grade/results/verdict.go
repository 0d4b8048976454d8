package results

// Verdict is what a grader, or a person, made of one row.
type Verdict string

// The verdicts. Only a score grader gives Scored, and only a person Unsure.
const (
	Pass          Verdict = "pass"
	Fail          Verdict = "fail"
	NotApplicable Verdict = "not_applicable"
	Error         Verdict = "error"
	NotRun        Verdict = "not_run"
	Scored        Verdict = "scored"
	Unsure        Verdict = "unsure"
)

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
func (c *Counts) Of(verdict Verdict) *int {
	switch verdict {
	case Pass:
		return &c.Pass
	case Fail:
		return &c.Fail
	case NotApplicable:
		return &c.NotApplicable
	case NotRun:
		return &c.NotRun
	case Scored:
		return &c.Scored
	default:
		return &c.Error
	}
}

// Decided counts the rows that got a verdict or a score.
func (c *Counts) Decided() int { return c.Pass + c.Fail + c.NotApplicable + c.Scored }

// Undecided counts the rows that got neither.
func (c *Counts) Undecided() int { return c.Error + c.NotRun }

// Letter stands for the verdict in a baseline.
func (v Verdict) Letter() byte {
	if v == NotRun {
		return '-'
	}
	return v[0]
}
