package webpage

import (
	"os"
	"testing"

	"evals/pkg/suite/bundle"
)

// BenchmarkRender times the page apart from loading, on the bundle that EVALS_BENCH_BUNDLE names.
func BenchmarkRender(b *testing.B) {
	dir := os.Getenv("EVALS_BENCH_BUNDLE")
	if dir == "" {
		b.Skip("set EVALS_BENCH_BUNDLE to a bundle's directory")
	}
	reader, err := bundle.Open(dir)
	if err != nil {
		b.Fatal(err)
	}
	defer reader.Close()
	suite, err := reader.Load()
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Render(reader, suite, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
