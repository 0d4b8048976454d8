// Package heap tunes memory for commands that load a lot, keep most of it, and end.
package heap

import (
	"runtime"
	"runtime/debug"
)

// ForBundle suits a command that loads a whole bundle: collecting would take a fifth of its time and free little.
func ForBundle() { Expect(100, 400) }

// ForScan suits one that reads a repository, and has to stay within 300 MB.
func ForScan() { Expect(150, 25) }

// Expect puts off the first garbage collection until the heap is that large. Later ones follow laterPercent, as in GOGC.
func Expect(megabytes, laterPercent int) {
	const smallestHeapMB = 4 // which the runtime scales by the percentage
	debug.SetGCPercent(100 * megabytes / smallestHeapMB)
	preferHugePages(megabytes << 20)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}
