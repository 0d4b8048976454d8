//go:build unix

package run

import (
	"os/exec"
	"syscall"
)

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
