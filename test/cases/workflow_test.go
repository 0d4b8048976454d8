//go:build e2e

package cases

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// ciPage returns the shell blocks of docs/ci.md, and the evals commands of its workflow.
func ciPage(t *testing.T) (blocks, steps []string) {
	page, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	for _, block := range regexp.MustCompile("(?s)```(sh|yaml)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if block[1] == "sh" {
			blocks = append(blocks, block[2])
		} else if err := yaml.Unmarshal([]byte(block[2]), &workflow); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range workflow.Jobs["evals"].Steps {
		if strings.HasPrefix(step.Run, "evals ") {
			steps = append(steps, step.Run)
		}
	}
	if len(blocks) != 2 || len(steps) != 3 {
		t.Fatalf("blocks %q and steps %q", blocks, steps)
	}
	return blocks, steps
}

func TestTheDocumentedGate(t *testing.T) {
	blocks, steps := ciPage(t)
	record, _, _ := strings.Cut(blocks[1], "\nevals run")
	for name, user := range map[string]struct{ lacks, baseline, gate string }{
		"no traces": {".tessary/datasets .tessary/telemetry traces.jsonl", blocks[0], steps[2]},
		"no cases": {
			".tessary/cases evals_driver.py", blocks[1],
			record + "\n" + strings.Replace(steps[2], "--target 'python3 evals_driver.py'", "calls.jsonl", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := helpdesk(t)
			shell(t, dir, 0, "git init -q && rm -r "+user.lacks)
			shell(t, dir, 1, user.baseline) // the example has faults on purpose
			const checkOut = "git add -A && git clean -qfdX"
			shell(t, dir, 0, strings.Join([]string{checkOut, steps[0], steps[1], user.gate, "grep 'Evals: passed' summary"}, "\n"))

			shell(t, dir, 0, checkOut+"\n"+harmfulEdit)
			shell(t, dir, 1, steps[1])
			shell(t, dir, 1, user.gate)
			shell(t, dir, 0, "grep -A1 'invalid_json::grader' evals-junit.xml | grep '<failure message=.regressed'")
		})
	}
}
