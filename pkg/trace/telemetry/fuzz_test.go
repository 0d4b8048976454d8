package telemetry

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evals/pkg/llm"
)

// fuzzReader starts from the stories whose names have the prefix. Whatever is counted must be readable again.
func fuzzReader(f *testing.F, prefix string, seeds ...string) {
	for name, text := range stories() {
		if prefix != "" && strings.HasPrefix(name, prefix) {
			seeds = append(seeds, text)
		}
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "input")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		set, err := Open([]string{path}, Options{})
		if errors.Is(err, ErrInput) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		defer set.Close()
		read := 0
		if err := set.Each(func(*llm.Call) error { read++; return nil }); err != nil || read != set.Len() {
			t.Fatalf("read %d of %d calls: %v", read, set.Len(), err)
		}
		if read == 0 && !strings.HasPrefix(set.Explain(), "no model calls") {
			t.Fatal(set.Explain())
		}
	})
}

func FuzzOTLP(f *testing.F)      { fuzzReader(f, "otlp", gzipped(stories()["otlp lines/genai"])) }
func FuzzProtobuf(f *testing.F)  { fuzzReader(f, "protobuf") }
func FuzzJaeger(f *testing.F)    { fuzzReader(f, "jaeger") }
func FuzzFlat(f *testing.F)      { fuzzReader(f, "flat") }
func FuzzPhoenix(f *testing.F)   { fuzzReader(f, "phoenix") }
func FuzzCSV(f *testing.F)       { fuzzReader(f, "csv") }
func FuzzLangfuse(f *testing.F)  { fuzzReader(f, "langfuse") }
func FuzzLangSmith(f *testing.F) { fuzzReader(f, "langsmith") }
func FuzzClaude(f *testing.F)    { fuzzReader(f, "", fixture(f, "claude.jsonl")) }
func FuzzCodex(f *testing.F)     { fuzzReader(f, "", fixture(f, "codex.jsonl")) }
func FuzzOpencode(f *testing.F)  { fuzzReader(f, "", fixture(f, "opencode.json")) }
func FuzzNames(f *testing.F)     { fuzzReader(f, "", "triage\nreply\ttrace\tmetadata.team=care\n") }
func FuzzChats(f *testing.F)     { fuzzReader(f, "", slices.Sorted(maps.Values(savedChats))...) }
