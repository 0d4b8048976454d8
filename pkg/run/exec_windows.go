package run

import (
	"os/exec"
	"strconv"
)

// runWithChildren runs the command, and on a timeout ends the processes that it started too.
func runWithChildren(command *exec.Cmd) error {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command.Run()
}
