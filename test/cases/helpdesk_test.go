//go:build e2e

// Package cases runs the example product on its cases, and the skill in a real Claude Code. Both models are scripted.
package cases

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/results"
)

// evals runs the command beside the example's scripted model, requires that exit code, and decodes what it prints.
func evals[T any](t *testing.T, dir string, code int, args ...string) (result T) {
	t.Helper()
	binary, _ := filepath.Abs("../../build/evals")
	command := exec.CommandContext(t.Context(), "python3", slices.Concat([]string{"mock/run.py", binary}, args, []string{"--json"})...)
	const nowhere = "=http://127.0.0.1:1"
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "ANTHROPIC_BASE_URL" + nowhere, "GOOGLE_GEMINI_BASE_URL" + nowhere, "OLLAMA_HOST" + nowhere}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if command.ProcessState.ExitCode() != code || json.Unmarshal(output, &result) != nil {
		t.Fatalf("evals %q: %v, want exit %d\n%.3000s\n%s", args, err, code, output, &stderr)
	}
	return result
}

func TestHarmfulEditIsCaught(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/helpdesk")); err != nil {
		t.Fatal(err)
	}
	type drift struct{ Changed []struct{ ID string } }
	run := func(code int, flags ...string) results.Run {
		t.Helper()
		r := evals[results.Run](t, dir, code, append([]string{"run", "--target", "python3 evals_driver.py", "--kind", "deterministic"}, flags...)...)
		if r.Cases.Count == 0 || len(r.Cases.Errors) > 0 || r.Rows.Unmatched > 0 {
			t.Fatalf("cases: %+v\nrows: %+v", r.Cases, r.Rows)
		}
		return r
	}

	// The cases find faults that the product has already. Against a baseline, those do not fail the gate.
	run(1, "--save-baseline", "before.json")
	run(0, "--baseline", "before.json")
	evals[drift](t, dir, 0, "drift")

	file := filepath.Join(dir, "helpdesk", "triage.py")
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(strings.Replace(string(source), "with JSON only, ", "", 1)), 0o666); err != nil {
		t.Fatal(err)
	}

	if changed := evals[drift](t, dir, 1, "drift").Changed; len(changed) != 1 || changed[0].ID != "triage_email" {
		t.Errorf("drift names %v", changed)
	}
	var regressed []string
	for _, g := range run(1, "--baseline", "before.json").Graders {
		if g.Comparison != nil && g.Comparison.Change == results.Regressed {
			regressed = append(regressed, g.ID)
		}
	}
	slices.Sort(regressed)
	if diff := cmp.Diff([]string{"triage_email::invalid_json::grader"}, regressed); diff != "" {
		t.Errorf("regressed graders (-want +got):\n%s", diff)
	}
}
