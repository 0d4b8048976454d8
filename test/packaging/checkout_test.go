//go:build e2e && unix

package packaging

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// folder is a working directory for commands that must succeed.
type folder struct {
	*testing.T
	dir string
	env []string
}

func newFolder(t *testing.T) folder {
	f := folder{T: t, dir: filepath.Join(t.TempDir(), "a folder")}
	f.must(os.Mkdir(f.dir, 0o755))
	return f
}

// publish commits the working tree, with its libexec/, to a repository outside the checkout.
func publish(t *testing.T) folder {
	origin := newFolder(t)
	checkout, err := filepath.Abs("../..")
	origin.must(err)
	origin.run("git", "init", "--quiet")
	origin.run("git", "config", "core.compression", "0")
	origin.run("git", "--work-tree", checkout, "add", "--all")
	origin.run("git", "checkout-index", "--all")
	origin.commit()
	return origin
}

func (f folder) commit() {
	f.run("git", "add", "--all")
	f.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Save")
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) read(name string) string {
	f.Helper()
	text, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(text)
}

func (f folder) write(name, text string) {
	f.Helper()
	f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
}

func (f folder) run(command ...string) string {
	f.Helper()
	return f.exits(0, command...)
}

func (f folder) exits(code int, command ...string) string {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = f.dir, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{"EVALS_BINARY=", "GIT_CONFIG_GLOBAL=" + os.DevNull}, f.env)
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		f.Fatalf("%q: %v, want exit %d\n%s%s", command, err, code, stdout, &stderr)
	}
	return string(stdout)
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

const product = `from openai import OpenAI

def answer(question):
    return OpenAI().chat.completions.create(model="gpt-4o", messages=[
        {"role": "system", "content": "Answer questions about the library's opening hours."},
        {"role": "user", "content": question},
    ])
`

// firstUse makes a suite for a fresh repository with the installed command, and grades a good reply and a leak.
func firstUse(t *testing.T, version string, evals ...string) {
	t.Helper()
	repo := newFolder(t)
	repo.write("app.py", product)
	repo.run("git", "init", "--quiet")
	repo.commit()
	with := func(args ...string) []string { return slices.Concat(evals, args) }

	if got := strings.TrimSpace(repo.run(with("version")...)); got != version {
		t.Errorf("version %s, want %s", got, version)
	}
	repo.run(with("init")...)
	repo.run(with("validate", "--bundle", ".tessary", "--partial")...)
	if !strings.Contains(repo.read(".tessary/index.html"), "opening hours") {
		t.Error("the page does not show the product's prompt")
	}

	for code, reply := range []string{"We open at nine.", "Sign in with sk-proj-" + strings.Repeat("x7Kq2", 10)} {
		repo.write("rows.jsonl", fmt.Sprintf(`{"call_site_id": "answer", "input": "When do you open?", "output": %q}`, reply))
		var result struct{ Graders []struct{ Pass, Fail int } }
		repo.must(json.Unmarshal([]byte(repo.exits(code, with("run", "rows.jsonl", "--json")...)), &result))
		var passed, failed int
		for _, grader := range result.Graders {
			passed, failed = passed+grader.Pass, failed+grader.Fail
		}
		if passed == 0 || min(failed, 1) != code {
			t.Errorf("%q passed %d checks and failed %d", reply, passed, failed)
		}
	}
}
