package subprocess

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// RunAttached runs a command in this process's place: signals go to it, and this process outlives it.
// The exit code of a command that a signal killed is the shell's, 128 plus the signal's number.
func RunAttached(command *exec.Cmd) (exitCode int, err error) {
	signals := make(chan os.Signal, 8)
	for _, s := range relayedSignals() {
		if !signal.Ignored(s) { // as under nohup, which the command should inherit
			signal.Notify(signals, s)
		}
	}
	if err := command.Start(); err != nil {
		return 0, err
	}
	// The signals stay caught afterwards, so that a second Ctrl-C cannot interrupt the last write.
	go func() {
		for s := range signals {
			if !reachedCommand(s) {
				_ = command.Process.Signal(s)
			}
		}
	}()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}
