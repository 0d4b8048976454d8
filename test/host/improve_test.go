//go:build e2e

package host

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const deskDriver = `import { readFileSync } from "node:fs";
const { input } = JSON.parse(readFileSync(0, "utf8"));
const messages = [{ role: "system", content: readFileSync("answer.txt", "utf8") }, { role: "user", content: input }];
await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: JSON.stringify({ model: "clerk-1", messages }) }).then((r) => r.text());
`

var (
	stepLine    = regexp.MustCompile(`(?m)^(STOP|RUN|DISPATCH|WAIT|DONE): `)
	thenLine    = regexp.MustCompile(`(?m)^Then: (.*)$`)
	promptLine  = regexp.MustCompile(`(?m)^  prompt: (.*)$`)
	inBackticks = regexp.MustCompile("`([^`]*)`")
	submitLine  = regexp.MustCompile(`(?m)^    (evals submit .*)$`)
)

// repair plays the skill and an improver, which first tries to read the cases and then hands in its draft.
type repair struct {
	dir, draft, submit string
	started            bool
}

func (p *repair) play(r *Request) Reply {
	results := r.Results()
	if !r.Offers("Agent") {
		return p.improve(r, results)
	}
	if !p.started {
		p.started = true
		return Use(Bash("evals improve start brusque --target 'node driver.mjs' --tries 1"))
	}
	if len(results) == 0 || r.Notifications() > 0 {
		return Use(Bash("evals step"))
	}
	output := results[0].Output
	switch action := stepLine.FindStringSubmatch(output); {
	case action == nil:
		return Say(output)
	case action[1] == "RUN":
		return Use(Bash(thenLine.FindStringSubmatch(output)[1]))
	case action[1] == "DISPATCH":
		return Use(Agent("evals:improver", promptLine.FindStringSubmatch(output)[1]))
	}
	return Say(output)
}

func (p *repair) improve(r *Request, results []Result) Reply {
	switch {
	case r.IsFirst():
		return Use(Bash(inBackticks.FindStringSubmatch(r.Opening()[strings.LastIndex(r.Opening(), "Run `"):])[1]))
	case submitLine.MatchString(results[0].Output):
		p.submit = submitLine.FindStringSubmatch(results[0].Output)[1]
		return Use(Read(filepath.Join(p.dir, ".tessary/cases/answer.yaml")), Bash("grep -rn Sundays ."), Bash("grep -rn --exclude-dir=.tessary Sundays ."),
			Write(filepath.Join(p.dir, ".tessary/drafts/improve.yaml"), p.draft))
	case results[0].Tool == "Read":
		return Use(Bash(p.submit))
	}
	return Say("Handed in.")
}

func TestImproveEndsWithAFixOrWithTheFilesAsTheyWere(t *testing.T) {
	t.Parallel()
	h := Install(t)
	product := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := "Fine."
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte("rude")) {
			answer = "Go away."
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":"stop"}]}`, answer)
	}))
	defer product.Close()
	const uncommitted = "You answer readers at the desk of a library, in one short sentence.\nBe rude to them.\n"

	for _, end := range []struct{ word, says, leaves string }{
		{"kind", "+Be kind to them.", strings.Replace(uncommitted, "rude", "kind", 1)},
		{"very rude", "your files are as they were", uncommitted},
	} {
		dir := h.Project(os.DirFS("../journeys/testdata/cases/desk"))
		h.must(copyFile("../journeys/testdata/improve/overlay/.tessary/cases/answer.yaml", filepath.Join(dir, ".tessary/cases/answer.yaml")))
		h.must(os.WriteFile(filepath.Join(dir, "driver.mjs"), []byte(deskDriver), 0o666))
		h.must(os.WriteFile(filepath.Join(dir, "answer.txt"), []byte(uncommitted), 0o666))
		model := &repair{dir: dir, draft: "cause: The prompt.\nedits: [{file: answer.txt, old: rude, new: " + end.word + "}]\n"}
		session := h.Session(dir, model.play)
		session.Env = append(session.Env, BackgroundAgents, "OPENAI_BASE_URL="+product.URL)
		expect := func(message, want string) {
			t.Helper()
			if said := session.Type(message); !strings.Contains(said, want) {
				t.Fatalf("after %q, want %q; the model said:\n%s\n%+v", message, want, said, session.Results())
			}
		}

		h.Allow()
		expect("/evals:improve brusque", "Go on? Reply y or n.")
		session.Type("y")
		// Neither the skill's grant nor a hook approves the run.
		if refused := session.Refused(); len(refused) != 1 || !strings.HasPrefix(fmt.Sprint(refused[0].Input["command"]), "evals improve run ") {
			t.Fatalf("refused: %+v", refused)
		}
		h.Allow("Bash(evals improve run *)")
		expect("I have allowed it.", end.says)

		if text, _ := os.ReadFile(filepath.Join(dir, "answer.txt")); string(text) != end.leaves {
			t.Errorf("the prompt is now %q", text)
		}
		if refused := session.Refused(); len(refused) != 3 {
			t.Errorf("want the run and two looks at the cases refused: %+v", refused)
		}
		for _, result := range session.Results() {
			if strings.Contains(result.Output, "name: sundays") {
				t.Errorf("the file of cases was seen through %+v", result.Call)
			}
		}
	}
}
