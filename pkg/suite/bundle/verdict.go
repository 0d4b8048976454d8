package bundle

// Verdict is what a grader, or a person, made of one row.
type Verdict string

// The verdicts. Only a score grader gives Scored, and only a person Unsure.
const (
	Pass          Verdict = "pass"
	Fail          Verdict = "fail"
	NotApplicable Verdict = "not_applicable"
	Errored       Verdict = "error"
	NotRun        Verdict = "not_run"
	Scored        Verdict = "scored"
	Unsure        Verdict = "unsure"
)

// Letter stands for the verdict in a baseline.
func (v Verdict) Letter() byte {
	if v == NotRun {
		return '-'
	}
	return v[0]
}

// Outcome is one grader's answer on one row, whether a check, a judge or a command gave it.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Score   int     `json:"score,omitzero"`
	Reason  string  `json:"reason"`
}
