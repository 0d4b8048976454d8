package subprocess

import "os"

func relayedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// reachedCommand is always true here: Ctrl-C goes to every process of the console.
func reachedCommand(os.Signal) bool { return true }
