package drift

import (
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evals/pkg/base/lists"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

// Each file of testdata/requests is a product. Its comment has a line for each edit: the report expected, or "quiet",
// then "|", then one or more of "old => new", with "&&" between them.
func TestEveryPartOfARequestIsWatched(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/requests/*.txtar")) {
		archive, source := must(txtar.ParseFile(name)), files{}
		for _, file := range archive.Files {
			source[file.Name] = string(file.Data)
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			dir := suiteOf(t, source).dir
			for line := range strings.Lines(string(archive.Comment)) {
				want, edits, _ := strings.Cut(strings.TrimSpace(line), " | ")
				t.Run(edits, func(t *testing.T) { suite{t, dir}.expect(source.edited(t, edits), strings.TrimPrefix(want, "quiet")) })
			}
		})
	}
}

func (source files) edited(t *testing.T, edits string) files {
	t.Helper()
	source = maps.Clone(source)
	for edit := range strings.SplitSeq(strings.ReplaceAll(edits, `\n`, "\n"), " && ") {
		from, to, _ := strings.Cut(edit, " => ")
		if !slices.ContainsFunc(slices.Collect(maps.Values(source)), func(text string) bool { return strings.Contains(text, from) }) {
			t.Fatalf("no file has %q", from)
		}
		for name, text := range source {
			source[name] = strings.ReplaceAll(text, from, to)
		}
	}
	return source
}

// Source is often half-written when drift runs. Whatever it is, it has not drifted from itself.
func TestBrokenSourceHasAStableFingerprint(t *testing.T) {
	names := must(filepath.Glob("testdata/requests/*.txtar"))
	random := rand.New(rand.NewPCG(1, 2))
	for range *brokenRuns {
		source := files{}
		for _, file := range must(txtar.ParseFile(names[random.IntN(len(names))])).Files {
			text := string(file.Data)
			from := random.IntN(len(text))
			source[file.Name] = text[:from] + text[min(len(text), from+[]int{0, 1, 5, 40, len(text)}[random.IntN(5)]):]
		}
		prints := func() []bundle.Fingerprint {
			return lists.Map(scanned(t, source).CallSites, func(site *scan.Site) bundle.Fingerprint { return site.Fingerprint })
		}
		if diff := cmp.Diff(prints(), prints()); diff != "" {
			t.Fatalf("%s\nin %q", diff, source)
		}
	}
}

var brokenRuns = flag.Int("broken", 40, "how many broken products to scan")
