package scan

import (
	"os"
	"testing"
)

// BenchmarkScan scans the repository that SCAN_REPOSITORY names, or else this one.
func BenchmarkScan(b *testing.B) {
	dir := os.Getenv("SCAN_REPOSITORY")
	if dir == "" {
		dir = "../.."
	}
	for b.Loop() {
		mustScan(b, dir)
	}
}
