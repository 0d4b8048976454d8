package pack

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/validate"
)

func TestPlainFilesAreAValidBundleWithoutTheSharedChecks(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, set := t.TempDir(), mustLoad(t, nil)
	must(bundle.Update(dir, func(tx *bundle.Tx) error {
		fit := bundle.Fit{LatencyMS: 7000, Exceptions: map[string]bundle.Exception{"model_boilerplate": {Severity: bundle.High, Disabled: "We say so."}}}
		err := errors.Join(tx.Put(&bundle.Site{ID: "reply", Fit: fit}), tx.SplitLock())
		for _, p := range set {
			err = errors.Join(err, tx.Put(&bundle.Pack{ID: p.ID}))
		}
		for _, ready := range set.Checks() {
			err = errors.Join(err, tx.PutAuthored(ready))
		}
		return err
	}))
	load := func() (*bundle.Reader, *bundle.Bundle) {
		reader, err := bundle.Open(dir)
		must(err)
		t.Cleanup(func() { must(reader.Close()) })
		b, err := reader.Load()
		must(err)
		must(validate.Errors(validate.Bundle(reader, b, true)).Err())
		return reader, b
	}
	reader, shared := load()
	files, err := reader.PlainFiles(shared)
	must(err)
	must(os.Remove(filepath.Join(dir, bundle.ReadyMadeFile)))
	for file, content := range files {
		path := filepath.Join(dir, file)
		must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)))
	}
	_, plain := load()
	if len(plain.Graders) != len(shared.Graders) || plain.Meta.Progress == nil || plain.FailureMode("reply::model_boilerplate").Severity != bundle.High ||
		plain.Grader("reply::model_boilerplate::grader").Disabled == "" || plain.Grader("reply::latency_far_above_usual::grader").Check != "latency_ms <= 7000" {
		t.Errorf("%d graders became %d, or lost the site's fit", len(shared.Graders), len(plain.Graders))
	}
}
