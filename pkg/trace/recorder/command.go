package recorder

import (
	"os/exec"

	"evals/pkg/base/subprocess"
)

// RecordCommand runs a command in this process's place, and writes its model calls to the file.
func (f *File) RecordCommand(command *exec.Cmd, upstreams []Upstream, getenv func(string) string) (exitCode int, err error) {
	proxy, err := Listen(upstreams)
	if err != nil {
		return 0, err
	}
	defer proxy.Close()
	tap := proxy.Open(f.Write)
	defer tap.Close()
	command.Env = append(command.Environ(), tap.Env(getenv)...)
	return subprocess.RunAttached(command)
}
