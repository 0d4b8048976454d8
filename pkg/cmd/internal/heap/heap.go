// Package heap tunes memory for commands that load a lot, keep most of it, and end.
package heap

import (
	"runtime"
	"runtime/debug"
)

// ForBundle suits a command that loads a whole bundle: collecting would take a fifth of its time and free little.
func ForBundle() { Expect(100, 400) }

// ForScan suits one that reads a repository, and has to stay within 300 MB: it collects seldom, until the heap nears that.
func ForScan() {
	const room, leastPercent = 230 << 20, 15
	var pace func(struct{})
	pace = func(struct{}) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		debug.SetGCPercent(max(leastPercent, int(100*room/stats.HeapAlloc)-100))
		runtime.AddCleanup(new([64]byte), pace, struct{}{})
	}
	putOff(150)
	runtime.AddCleanup(new([64]byte), pace, struct{}{})
}

// Expect puts off the first garbage collection until the heap is that large. Later ones follow laterPercent, as in GOGC.
func Expect(megabytes, laterPercent int) {
	putOff(megabytes)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}

func putOff(megabytes int) {
	const smallestHeapMB = 4 // which the runtime scales by the percentage
	debug.SetGCPercent(100 * megabytes / smallestHeapMB)
	preferHugePages(megabytes << 20)
}
