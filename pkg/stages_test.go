// Package pkg_test holds the tree to its design: see docs/architecture.md.
package pkg_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A stage may import itself and the stages before it.
var stages = []string{"base", "llm", "suite", "source", "trace", "grade", "page", "synth", "cli"}

// forbidden lists the imports that the order allows and the design does not.
var forbidden = []struct{ from, to, why string }{
	{"trace", "source", "telemetry is read without the product's source"},
	{"grade", "source", "grading must not depend on the scanner"},
}

func stageOf(pkg string) string {
	stage, _, _ := strings.Cut(pkg, "/")
	return stage
}

// eachImport visits the imports of every file under pkg/, tests apart.
func eachImport(t *testing.T, visit func(file, imported string)) {
	t.Helper()
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			visit(filepath.ToSlash(file), strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointToEarlierStages(t *testing.T) {
	eachImport(t, func(file, imported string) {
		from := stageOf(file)
		if !slices.Contains(stages, from) {
			t.Fatalf("%s is in none of the stages %v", file, stages)
		}
		ours, ok := strings.CutPrefix(imported, "evals/pkg/")
		if !ok {
			return
		}
		to := stageOf(ours)
		if slices.Index(stages, to) > slices.Index(stages, from) {
			t.Errorf("%s imports %s, which is in a later stage", file, ours)
		}
		for _, rule := range forbidden {
			if rule.from == from && rule.to == to {
				t.Errorf("%s imports %s, but %s", file, ours, rule.why)
			}
		}
	})
}

func TestOneLibraryReadsAndWritesJSON(t *testing.T) {
	eachImport(t, func(file, imported string) {
		if imported == "encoding/json" {
			t.Errorf("%s imports encoding/json; use github.com/go-json-experiment/json", file)
		}
	})
}
