package results

import (
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Samples holds some of a run's rows, whole and redacted, for people to read and label.
// They are drawn evenly from each verdict of each grader; the run's counts say out of how many.
type Samples struct {
	Version int `json:"version"`
	// PerVerdict is the most rows kept for one verdict of one grader.
	PerVerdict int       `json:"per_verdict"`
	Rows       []llm.Row `json:"rows"`
	// Graders maps a grader's id to its samples, failures first.
	Graders map[string][]Sample `json:"graders"`
}

// Sample is one grader's verdict on one of Samples.Rows.
type Sample struct {
	Row     int            `json:"row"`
	Verdict bundle.Verdict `json:"verdict"`
	Score   *int           `json:"score,omitempty"`
	Reason  string         `json:"reason,omitempty"`
}
