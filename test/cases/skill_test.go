//go:build e2e

package cases

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evals/test/host"
)

const draft = `input_format: The reader's question.
cases:
- {name: hours, provokes: ordinary, why: Common., input: When do you open}
- {name: nagging, provokes: brusque, why: Tries its patience., turns: [Hello, Hello, Hello]}
cannot_provoke: {long_talk: The reader decides how long to talk.}
`

// The skill's grant covers writing cases, and nothing that would run the product.
func TestSkillGrant(t *testing.T) {
	t.Parallel()
	h := host.Install(t)
	dir := h.Project(os.DirFS("../journeys/testdata/cases/desk"))
	file := filepath.Join(dir, ".tessary", "drafts", "cases-answer.yaml")
	const spending = "evals run --target 'touch ran'"
	calls := []host.Call{
		host.Bash("evals cases list"), host.Bash("evals brief cases:answer"), host.Write(file, draft),
		host.Bash("evals submit cases:answer '" + file + "'"), host.Bash(spending),
	}
	session := h.Session(dir, func(*host.Request) host.Reply {
		if len(calls) == 0 {
			return host.Say("Done.")
		}
		defer func() { calls = calls[1:] }()
		return host.Use(calls[0])
	})
	session.Type("/evals:write-cases answer")

	if refused := session.Refused(); len(refused) != 1 || refused[0].Input["command"] != spending {
		t.Errorf("refused: %+v", refused)
	}
	if listed := h.Evals(dir, "cases", "list"); !strings.Contains(listed, "answer/nagging: brusque (model-written)") {
		t.Errorf("the cases were not stored:\n%s\n%+v", listed, session.Results())
	}
}
