package subprocess

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell makes the command that has the system's shell run a line.
func Shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not undo Go's quoting of arguments. With /s it strips the outer quotes and keeps the rest.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return command
}

// runWithChildren runs the command, and on a timeout ends the processes that it started too.
func runWithChildren(command *exec.Cmd) error {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command.Run()
}

func relayedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// reachedCommand is always true here: Ctrl-C goes to every process of the console.
func reachedCommand(os.Signal) bool { return true }
