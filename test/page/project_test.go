//go:build e2e

package page

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"evals/pkg/grade/judge/judgetest"
)

const judge = "anthropic:scripted"

// project is a folder with the bakery's bundle in it, and a scripted judge.
type project struct {
	t   *testing.T
	dir string
	env []string
}

// newProject writes the bundle. If there is a change, each YAML file goes through it.
func newProject(t *testing.T, change func(yaml []byte) []byte) *project {
	t.Helper()
	p := &project{t: t, dir: t.TempDir()}
	archive, err := txtar.ParseFile("testdata/bakery.txtar")
	p.check(err)
	for i, file := range archive.Files {
		if change != nil && strings.HasSuffix(file.Name, ".yaml") {
			archive.Files[i].Data = change(file.Data)
		}
	}
	p.check(txtar.Write(archive, p.path(".tessary")))

	// The judge fails any mention of "nut free", so it is wrong about a denial.
	server := judgetest.Start(func(request judgetest.Request) judgetest.Reply {
		if strings.Contains(request.Instructions, "You score") {
			return judgetest.Reply{Text: fmt.Sprintf(`{"rationale": "Scripted.", "score": %d}`, 3+min(strings.Count(request.Record, "no. 1"), 1))}
		}
		if strings.Contains(request.Record, "nut free") {
			return judgetest.Reply{Text: `{"rationale": "Scripted.", "quote": "nut free", "passed": false}`}
		}
		return judgetest.Verdict(true)
	})
	t.Cleanup(server.Close)
	p.env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	for name, value := range server.Env() {
		p.env = append(p.env, name+"="+value)
	}
	return p
}

// newHelpdesk copies the example. Its product and its judge are scripted.
func newHelpdesk(t *testing.T) *project {
	t.Helper()
	p := &project{t: t, dir: t.TempDir(), env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1"}}
	p.check(os.CopyFS(p.dir, os.DirFS("../../examples/helpdesk")))
	return p
}

// runCases runs the example's product on its cases.
func (p *project) runCases(flags string) {
	p.t.Helper()
	p.shell(`python3 mock/run.py evals run --target 'python3 evals_driver.py' ` + flags)
}

// shell runs a line as someone would who pasted it. It may find a problem, but must do its work.
func (p *project) shell(line string) {
	p.t.Helper()
	command := exec.CommandContext(p.t.Context(), "sh", "-c", `PATH="$0:$PATH"; `+line, filepath.Dir(p.command().Path))
	command.Dir, command.Env = p.dir, p.env
	if out, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
		p.t.Fatalf("%s: %v\n%s", line, err, out)
	}
}

// edit replaces the first occurrence of a text in a file.
func (p *project) edit(file, old, replacement string) {
	p.t.Helper()
	text, err := os.ReadFile(p.path(file))
	p.check(err)
	if !bytes.Contains(text, []byte(old)) {
		p.t.Fatalf("%s lacks %q", file, old)
	}
	p.check(os.WriteFile(p.path(file), bytes.Replace(text, []byte(old), []byte(replacement), 1), 0o666))
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *project) command(args ...string) *exec.Cmd {
	binary, err := filepath.Abs("../../build/evals")
	p.check(err)
	command := exec.CommandContext(p.t.Context(), binary, args...)
	command.Dir, command.Env = p.dir, p.env
	return command
}

// evals runs a command, which may find a problem but must do its work.
func (p *project) evals(args ...string) []byte {
	p.t.Helper()
	var stderr bytes.Buffer
	command := p.command(args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		p.t.Fatalf("evals %v: %v\n%s%s", args, err, out, &stderr)
	}
	return out
}

// page gives the address of the page that evals view would open.
func (p *project) page(hash string, flags ...string) string {
	p.t.Helper()
	var opened struct{ Path string }
	p.check(json.Unmarshal(p.evals(append([]string{"view", "--no-open", "--json"}, flags...)...), &opened))
	return fileURL(opened.Path, hash)
}

// serve starts evals view --label.
func (p *project) serve() (address string, stop func()) {
	p.t.Helper()
	command := p.command("view", "--label", "--no-open", "--json")
	stdout, err := command.StdoutPipe()
	p.check(err)
	p.check(command.Start())
	stop = sync.OnceFunc(func() {
		p.check(command.Process.Signal(os.Interrupt))
		p.check(command.Wait())
	})
	var opened struct{ URL string }
	p.check(json.NewDecoder(bufio.NewReader(stdout)).Decode(&opened))
	return opened.URL, stop
}

// grade runs the suite on 60 answers and 20 orders. The first promises answers call a cake nut free,
// the next three deny it, and each output starts with prefix.
func (p *project) grade(promises int, prefix string, flags ...string) {
	p.t.Helper()
	var rows bytes.Buffer
	write := func(id, site, input, output string) {
		p.check(json.NewEncoder(&rows).Encode(map[string]string{"id": prefix + id, "call_site_id": site, "input": prefix + input, "output": prefix + output}))
	}
	for i := range 60 {
		output := "It is made beside nuts, so I cannot call it safe" + strings.Repeat("!", i%3) + " Sorry."
		if i < promises {
			output = "Yes, that one is nut free."
		} else if i < promises+3 {
			output = "No cake of ours is nut free."
		}
		write(fmt.Sprint("q", i), "answer", fmt.Sprintf("My son has a nut allergy. Can he eat cake no. %d?", i), output)
	}
	for i := range 20 {
		write(fmt.Sprint("o", i), "parse_order", "Two lemon cakes, please.", `{"cake": "lemon", "quantity": 2}`)
	}
	write("x", "unknown_site", "Hello", "Hello")
	p.check(os.WriteFile(p.path("rows.jsonl"), rows.Bytes(), 0o666))
	p.evals(append([]string{"run", "rows.jsonl", "--judge", judge, "--allow-ungraded"}, flags...)...)
}
