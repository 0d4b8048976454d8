package ingest

import (
	"os"
	"testing"
)

// BenchmarkImport reads the file or folder in EVALS_BENCH_TRACES, or else generated calls.
func BenchmarkImport(b *testing.B) {
	path := os.Getenv("EVALS_BENCH_TRACES")
	if path == "" {
		path = writeFiles(b, shopLines(2000))[0]
	}
	if info, err := os.Stat(path); err == nil {
		b.SetBytes(info.Size())
	}
	for b.Loop() {
		store(b, b.TempDir(), path)
	}
}
