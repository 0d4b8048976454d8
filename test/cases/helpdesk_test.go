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
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/grade/results"
)

// helpdesk returns a copy of the example.
func helpdesk(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/helpdesk")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// shell runs a line beside the example's scripted model, requires that exit code, and returns what it prints.
func shell(t *testing.T, dir string, code int, line string) []byte {
	t.Helper()
	build, _ := filepath.Abs("../../build")
	command := exec.CommandContext(t.Context(), "python3", "mock/run.py", "sh", "-ec", line)
	const nowhere = "=http://127.0.0.1:1"
	command.Dir, command.Env = dir, []string{
		"PATH=" + build + ":" + os.Getenv("PATH"), "GITHUB_STEP_SUMMARY=" + filepath.Join(dir, "summary"),
		"ANTHROPIC_BASE_URL" + nowhere, "GOOGLE_GEMINI_BASE_URL" + nowhere, "OLLAMA_HOST" + nowhere,
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		t.Fatalf("%s: %v, want exit %d\n%s\n%s", line, err, code, output[max(len(output)-3000, 0):], &stderr)
	}
	return output
}

func evals[T any](t *testing.T, dir string, code int, args string) (result T) {
	t.Helper()
	if err := json.Unmarshal(shell(t, dir, code, "evals "+args+" --json"), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

const harmfulEdit = `sed -i.bak 's/with JSON only, //' helpdesk/triage.py`

func TestHarmfulEditIsCaught(t *testing.T) {
	t.Parallel()
	dir := helpdesk(t)
	type drift struct{ Changed []struct{ ID string } }
	run := func(code int, flags string) results.Run {
		t.Helper()
		r := evals[results.Run](t, dir, code, "run --target 'python3 evals_driver.py' --kind deterministic "+flags)
		if r.Cases.Count == 0 || len(r.Cases.Errors) > 0 || r.Rows.Unmatched > 0 {
			t.Fatalf("cases: %+v\nrows: %+v", r.Cases, r.Rows)
		}
		return r
	}

	// The cases find faults that the product has already. Against a baseline, those do not fail the gate.
	run(1, "--save-baseline before.json")
	run(0, "--baseline before.json")
	evals[drift](t, dir, 0, "drift")

	shell(t, dir, 0, harmfulEdit)
	if changed := evals[drift](t, dir, 1, "drift").Changed; len(changed) != 1 || changed[0].ID != "triage_email" {
		t.Errorf("drift names %v", changed)
	}
	var regressed []string
	for _, g := range run(1, "--baseline before.json").Graders {
		if g.Comparison != nil && g.Comparison.Change == results.Regressed {
			regressed = append(regressed, g.ID)
		}
	}
	slices.Sort(regressed)
	if diff := cmp.Diff([]string{"triage_email::invalid_json::grader"}, regressed); diff != "" {
		t.Errorf("regressed graders (-want +got):\n%s", diff)
	}
}
