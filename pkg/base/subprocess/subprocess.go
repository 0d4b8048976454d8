// Package subprocess runs other people's programs to an end.
package subprocess

import (
	"errors"
	"os/exec"
	"strings"
	"time"
)

// Run runs a command made with a context. When that ends, so do the command and the processes that it started.
func Run(command *exec.Cmd) error {
	command.WaitDelay = time.Second
	if err := runWithChildren(command); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil // it exited with 0, and only a child kept its output open
}

// Tail keeps the end of what is written to it, which is where a program says what went wrong.
type Tail struct{ kept []byte }

func (t *Tail) Write(data []byte) (int, error) {
	const limit = 2000
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(len(t.kept)-limit, 0):]
	return len(data), nil
}

func (t *Tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), "")) }
