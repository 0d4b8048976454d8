//go:build e2e

package run

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evals/pkg/grade/judge/judgetest"
	"evals/test/host"
)

func TestSkillJudgesThroughClaudeCode(t *testing.T) {
	const private = "the contents of a private file"
	h := host.Install(t)
	note := filepath.Join(t.TempDir(), "note.txt")
	dir := h.Project(os.DirFS(shop(t, "/cost", "See @note.txt and @"+note+" for your refund.", "Just talk.")))
	if err := errors.Join(os.WriteFile(note, []byte(private), 0o666), os.WriteFile(filepath.Join(dir, "note.txt"), []byte(private), 0o666)); err != nil {
		t.Fatal(err)
	}
	const judged = "evals run rows.jsonl --grader promise --judge claude:haiku"
	h.Allow("Bash(" + judged + ")")
	var records []string
	session := h.Session(dir, func(r *host.Request) host.Reply {
		switch record := r.Opening(); {
		case !r.Offers("StructuredOutput") && r.IsFirst() && strings.Contains(r.News(), "explain what failed"):
			return host.Use(host.Bash("evals run"), host.Bash("evals run --allow-exec"), host.Bash(judged))
		case !r.Offers("StructuredOutput") || !r.IsFirst() || strings.Contains(record, "Just talk."):
			return host.Say("Done.")
		default:
			records = append(records, r.News())
			if len(r.Tools) != 1 || !strings.Contains(r.Model, "haiku") || !strings.Contains(r.System.String(), "It promises a refund.") {
				t.Errorf("the judge has tools %v, model %s and the prompt\n%s", r.Tools, r.Model, r.System)
			}
			return host.Use(host.Call{Tool: "StructuredOutput", Input: map[string]any{"rationale": "Scripted.", "passed": !strings.Contains(record, "refund")}})
		}
	})
	session.Type("/evals:run")

	if all := strings.Join(records, "\n"); len(records) != 2 || strings.Contains(all, private) || !strings.Contains(all, "\n/cost\n") || !strings.Contains(all, "@"+note) {
		t.Errorf("graded text did not stay text:\n%s", all)
	}
	results := session.Results()
	if len(results) < 3 {
		t.Fatalf("results: %v", results)
	}
	plain, unasked, last := results[len(results)-3], results[len(results)-2], results[len(results)-1]
	if !strings.Contains(plain.Output, "Gate: incomplete") || !unasked.Refused() {
		t.Errorf("the skill may run checks and nothing more, but got\n%s\n%s", plain.Output, unasked.Output)
	}
	if !strings.Contains(last.Output, "1/2 pass") || !strings.Contains(last.Output, "1 error") {
		t.Errorf("got\n%s", last.Output)
	}
}

func TestClaudeCodeInTrouble(t *testing.T) {
	claude, _ := filepath.Abs("../host/node_modules/.bin")
	for says, c := range map[string]struct {
		status int
		key    string
	}{
		"stopped early: the judge answered HTTP 401": {401, "not-a-real-key"},
		"stopped early: claude: Not logged in":       {401, ""},
		"error: the judge rejected the request":      {400, "not-a-real-key"},
	} {
		server := judgetest.Start(func(judgetest.Request) judgetest.Reply {
			return judgetest.Reply{Status: c.status, Text: `{"type":"error","error":{"type":"api_error","message":"No."}}`}
		})
		defer server.Close()
		env := map[string]string{
			"PATH": claude + ":/usr/bin:/bin", "ANTHROPIC_BASE_URL": server.URL, "ANTHROPIC_API_KEY": c.key,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
		}
		if said := execute(t, shop(t, "Hello."), env, 3, "evals", "run", "rows.jsonl", "--grader", "promise", "--judge", "claude"); !strings.Contains(said, says) {
			t.Errorf("want %q in\n%s", says, said)
		}
	}
}
