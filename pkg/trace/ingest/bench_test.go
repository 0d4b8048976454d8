package ingest

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// benchInput is the file in EVALS_BENCH_TRACES, or else generated calls.
func benchInput(b *testing.B) string {
	path := os.Getenv("EVALS_BENCH_TRACES")
	if path == "" {
		path = writeFiles(b, shopLines(2000))[0]
	}
	if info, err := os.Stat(path); err == nil {
		b.SetBytes(info.Size())
	}
	return path
}

func BenchmarkImport(b *testing.B) {
	path := benchInput(b)
	for b.Loop() {
		store(b, b.TempDir(), path)
	}
}

// BenchmarkMatchEveryCall is what grading a trace file costs before any grader runs.
func BenchmarkMatchEveryCall(b *testing.B) {
	path, dir := benchInput(b), b.TempDir()
	store(b, dir, path)
	loaded, err := bundle.Load(dir)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		matcher := NewMatcher(loaded.Sites)
		set, err := telemetry.Open([]string{path}, telemetry.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if err := errors.Join(set.Each(func(c *llm.Call) error {
			if matcher.Match(c) == nil {
				return fmt.Errorf("no site for %q", c.System)
			}
			return nil
		}), set.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
