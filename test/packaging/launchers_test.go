//go:build unix

// Package packaging tests the launchers in bin/, with scripts standing in for the binaries, and each way to install.
package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var helpers = []string{"pipeline_io", "validate", "dedup", "audit", "finalize", "viewer", "publish"}

type plugin struct {
	*testing.T
	root string
}

// install lays the plugin out as the worst installer would: under a space, and with no exec bit on the binaries.
func install(t *testing.T) plugin {
	p := plugin{t, filepath.Join(t.TempDir(), "my plugins")}
	p.must(os.CopyFS(filepath.Join(p.root, "bin"), os.DirFS("../../bin")))
	p.script("tools/uname", 0o755, `echo "$MACHINE"`)
	for _, binary := range []string{"linux-amd64/evals", "linux-arm64/evals", "darwin-amd64/evals", "darwin-arm64/evals", "windows-amd64/evals.exe"} {
		p.script("libexec/"+binary, 0o644, `printf '%s|' `+filepath.Dir(binary)+` "$@"; exit 7`)
	}
	return p
}

func (p plugin) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p plugin) script(name string, mode os.FileMode, body string) {
	path := filepath.Join(p.root, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), mode))
}

func (p plugin) expect(line string, code int, output string) {
	p.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = p.root
	cmd.Env = []string{"PATH=" + filepath.Join(p.root, "tools") + ":" + os.Getenv("PATH"), "MACHINE=Linux x86_64", "OSTYPE=other"}
	got, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(got), output) {
		p.Errorf("%s\ngot %q (%v), want %q and exit %d", line, got, err, output, code)
	}
}

func TestEachMachineGetsItsBinary(t *testing.T) {
	p := install(t)
	for machine, platform := range map[string]string{
		"Linux x86_64": "linux-amd64", "Linux aarch64": "linux-arm64", "Darwin x86_64": "darwin-amd64", "Darwin arm64": "darwin-arm64",
		"MINGW64_NT-10.0-26100 x86_64": "windows-amd64", "CYGWIN_NT-10.0 x86_64": "windows-amd64",
	} {
		p.expect(`MACHINE='`+machine+`' "$PWD/bin/evals" 'a b' '' '*'`, 7, platform+"|a b||*|")
	}
	p.expect(`OSTYPE=msys bin/evals`, 7, "windows-amd64|")
	p.expect(`MACHINE='FreeBSD riscv' bin/evals`, 3, "no prebuilt binary for FreeBSD riscv")
	p.expect(`rm -r libexec; bin/evals`, 3, "is missing")
}

func TestEveryNameWorksHoweverItIsReached(t *testing.T) {
	p := install(t)
	for _, name := range append(helpers, "evals") {
		want := strings.Replace("linux-amd64|"+name+"|x|", "|evals|", "|", 1)
		for _, line := range []string{
			`PATH=$PATH:$PWD/bin; cd /; NAME x`,
			`cd bin; sh NAME x`,
			`mkdir -p a/b; ln -s ../bin/NAME a/NAME; ln -s "$PWD/a/NAME" a/b/other-NAME; a/b/other-NAME x`,
		} {
			p.expect(strings.ReplaceAll(line, "NAME", name), 7, want)
		}
	}
}

func TestEvalsBinaryWins(t *testing.T) {
	p := install(t)
	p.script("own build", 0o755, `echo own "$@"`)
	p.expect(`MACHINE='FreeBSD riscv' EVALS_BINARY="$PWD/own build" bin/audit x`, 0, "own audit x")
}

func TestWindowsLaunchersNameTheirHelper(t *testing.T) {
	p := install(t)
	for _, name := range helpers {
		p.expect("cat bin/"+name+".cmd", 0, `evals.cmd" `+name+" %*\r\n")
	}
}
