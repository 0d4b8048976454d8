package results

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// LabelsFile is the labels file, relative to the bundle.
const LabelsFile = "labels.jsonl"

// ModelLabelsFile has the labels that come from readers' notes. Git ignores it, since no person chose its rows.
const ModelLabelsFile = bundle.CacheDir + "/model-labels.jsonl"

// ByModel marks a label that a model gave, and a calibration that rests on such labels.
const ByModel = "model"

// ErrNotLabel marks a label that cannot be stored.
var ErrNotLabel = errors.New("not a label")

// subject is what a label is about. A row's id can come back with another output, so both count.
type subject struct {
	GraderID     string `json:"grader_id"`
	RowID        string `json:"row_id"`
	SampleOutput string `json:"sample_output"`
}

func subjectOf(line []byte) (about subject, ok bool) {
	ok = json.Unmarshal(line, &about) == nil && about.GraderID != ""
	return about, ok
}

// StoredLabels returns the file's labels as they are written. Lines that hold none are for calibrate to report.
func StoredLabels(r *bundle.Reader) ([]jsontext.Value, error) {
	all, err := lines(r)
	var labels []jsontext.Value
	for _, line := range all {
		if _, ok := subjectOf(line); ok {
			labels = append(labels, line)
		}
	}
	return labels, err
}

// edit is a label as the page sends it.
type edit struct {
	subject
	Verdict bundle.Verdict `json:"verdict"`
	// Withdrawn takes a label back.
	Withdrawn  bool      `json:"withdrawn"`
	LabelledAt time.Time `json:"labelled_at"`
}

// PutLabel stores a label, given as JSON, in place of earlier ones about the same output. A withdrawn one only
// removes those. A browser may send one long after it was given, so it never displaces a later one.
// Every other line of the file stays, as UTF-8 with LF line ends.
func PutLabel(dir string, data []byte) error {
	var label edit
	if err := errors.Join(json.Unmarshal(data, &Label{}), json.Unmarshal(data, &label)); err != nil {
		return fmt.Errorf("%w: %w", ErrNotLabel, err)
	}
	verdicts := []bundle.Verdict{bundle.Pass, bundle.Fail, bundle.NotApplicable, bundle.Unsure}
	if label.GraderID == "" || !label.Withdrawn && !slices.Contains(verdicts, label.Verdict) {
		return fmt.Errorf("%w: it needs a grader_id, and a verdict of pass, fail, not_applicable or unsure", ErrNotLabel)
	}
	line := jsontext.Value(data).Clone()
	if err := line.Compact(); err != nil {
		return err
	}
	return bundle.Update(dir, func(tx *bundle.Tx) error {
		all, err := lines(tx.Reader)
		if err != nil {
			return err
		}
		same := func(line []byte) bool {
			about, ok := subjectOf(line)
			return ok && about == label.subject
		}
		later := func(line []byte) bool {
			var stored edit
			return same(line) && json.Unmarshal(line, &stored) == nil && stored.LabelledAt.After(label.LabelledAt)
		}
		if slices.ContainsFunc(all, later) {
			return nil
		}
		if all = slices.DeleteFunc(all, same); !label.Withdrawn {
			all = append(all, line)
		}
		tx.Write(LabelsFile, bytes.Join(append(all, nil), []byte("\n")))
		return nil
	})
}

// AppendLabels adds labels to the file. Those that they outdate stay in it.
func AppendLabels(dir string, labels []Label) error {
	return bundle.Update(dir, func(tx *bundle.Tx) error {
		all, err := lines(tx.Reader)
		for i := 0; i < len(labels) && err == nil; i++ {
			var line []byte
			line, err = json.Marshal(labels[i], json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
			all = append(all, line)
		}
		tx.Write(LabelsFile, bytes.Join(append(all, nil), []byte("\n")))
		return err
	})
}

func lines(r *bundle.Reader) ([][]byte, error) {
	data, err := r.Read(LabelsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all [][]byte
	for line := range bytes.Lines(yamldoc.Clean(data)) {
		all = append(all, bytes.TrimSuffix(line, []byte("\n")))
	}
	return all, nil
}
