package rows

import (
	"testing"

	"evals/pkg/llm"
)

func TestACallThatItsExporterCutIsNotGraded(t *testing.T) {
	c := &llm.Call{Row: llm.Row{Input: "List them.", Output: `["a", "b`}}
	if skip := Recorded(c).Skip; skip != "" {
		t.Errorf("a whole call is skipped: %s", skip)
	}
	if c.OutputCut = true; Recorded(c).Skip == "" {
		t.Error("a cut call is graded")
	}
}
