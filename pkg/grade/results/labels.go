package results

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"evals/pkg/base/finding"
	"evals/pkg/base/redact"
	"evals/pkg/base/table"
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
	// RunID is that run's.
	RunID string `json:"run_id,omitempty"`
	// LabelledAt is a time in UTC, as the labelling page writes it.
	LabelledAt string `json:"labelled_at,omitempty"`
	// LabelledBy is ByModel if no person gave the verdict.
	LabelledBy string `json:"labelled_by,omitempty"`
	// Line is where the label stands in its file.
	Line int `json:"-"`
}

var labelFields = []string{"grader_id", "sample_output", "verdict", "input", "row_id", "note", "row", "sampled_verdict", "sampled_from", "run_id", "labelled_at", "labelled_by"}

// ReadLabels reads JSON Lines or CSV, in the file's order. Lines that are not labels are
// returned as problems, beside the rest; the error is for a file that cannot be read at all.
func ReadLabels(file string) (labels []Label, problems finding.List, err error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, nil, err
	}
	defer in.Close()
	for r, err := range table.Records(in, labelFields, labelFields[:3]...) {
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file, err)
		}
		if label, err := readLabel(r); err != nil {
			problems = append(problems, finding.Finding{File: file, Line: r.Line, Rule: "label", Message: err.Error()})
		} else {
			labels = append(labels, label)
		}
	}
	return labels, problems, nil
}

func readLabel(r *table.Record) (Label, error) {
	label := Label{
		Line: r.Line, GraderID: strings.TrimSpace(r.Get("grader_id").Str()), SampleOutput: r.Get("sample_output").Text(),
		Input: r.Get("input").Text(), RowID: strings.TrimSpace(r.Get("row_id").Str()), Note: r.Get("note").Str(),
		Verdict: labelVerdict(r.Get("verdict").Text()), SampledVerdict: bundle.Verdict(strings.ToLower(strings.TrimSpace(r.Get("sampled_verdict").Str()))),
	}
	word := func(field string) string { return strings.TrimSpace(r.Get(field).Str()) }
	label.RunID, label.LabelledAt, label.LabelledBy = word("run_id"), word("labelled_at"), word("labelled_by")
	if strings.EqualFold(label.LabelledBy, ByModel) {
		label.LabelledBy = ByModel
	}
	if from, ok := r.Get("sampled_from").Int(); ok {
		label.SampledFrom = int(from)
	}
	if text := strings.TrimSpace(r.Get("row").Text()); text != "" {
		label.Row = &llm.Row{}
		if err := json.Unmarshal([]byte(text), label.Row); err != nil {
			return label, fmt.Errorf("row is not a call in JSON: %w", err)
		}
		// The row is what was shown, where a cell may have been guarded against formulas.
		label.SampleOutput, label.RowID = label.Row.Output, cmp.Or(label.Row.ID, label.RowID)
	}
	switch {
	case label.Verdict == "":
		return label, fmt.Errorf("unknown verdict %.40q; the verdicts are pass, fail, not_applicable and unsure", redact.Text(r.Get("verdict").Text()))
	case label.Row == nil && r.Get("sample_output") == nil:
		return label, errors.New("the label has no sample_output")
	}
	return label, nil
}

// labelVerdict takes a blank for a row that nobody has labelled yet.
func labelVerdict(text string) bundle.Verdict {
	switch word := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "-", " ")), "_")); word {
	case string(bundle.Pass), string(bundle.Fail), string(bundle.NotApplicable), string(bundle.Unsure):
		return bundle.Verdict(word)
	case "n/a":
		return bundle.NotApplicable
	case "":
		return bundle.Unsure
	}
	return ""
}
