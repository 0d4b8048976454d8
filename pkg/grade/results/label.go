package results

import (
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Label is a person's verdict on one output, for one grader. Of two labels for the same
// grader and row the later counts, so a file can be appended to.
type Label struct {
	GraderID     string `json:"grader_id"`
	SampleOutput string `json:"sample_output"`
	// Verdict is Pass, Fail, NotApplicable or Unsure.
	Verdict bundle.Verdict `json:"verdict"`
	Input   string         `json:"input,omitempty"`
	RowID   string         `json:"row_id,omitempty"`
	Note    string         `json:"note,omitempty"`
	// Row is the whole call, for graders that read more than its input and output.
	Row *llm.Row `json:"row,omitempty"`
	// A row from a run's samples was drawn from the SampledFrom rows that had SampledVerdict.
	// Such draws over-represent the rarer verdict, which calibration has to undo.
	SampledVerdict bundle.Verdict `json:"sampled_verdict,omitempty"`
	SampledFrom    int            `json:"sampled_from,omitzero"`
	// Line is where the label stands in its file.
	Line int `json:"-"`
}
