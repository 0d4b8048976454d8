//go:build unix

package subprocess

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell makes the command that has the system's shell run a line.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// runWithChildren runs the command, and leaves none of the processes that it started behind.
func runWithChildren(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	err := command.Wait()
	_ = command.Cancel() // the group is usually empty by now
	return err
}
