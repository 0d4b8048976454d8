package scan

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"evals/pkg/base/lists"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

// A fixed seed makes each run the same. Pass -rapid.seed=0 for a random one.
func init() { _ = flag.Set("rapid.seed", "1") }

// Source that is half edited must not stop a scan.
func TestBrokenSourceIsScanned(t *testing.T) {
	var files []txtar.File
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, lists.Filter(archive.Files, func(file txtar.File) bool { return !strings.HasPrefix(file.Name, ".tessary") })...)
	}
	rapid.Check(t, func(r *rapid.T) {
		broken := &txtar.Archive{}
		first := rapid.IntRange(0, len(files)-6).Draw(r, "first")
		for _, file := range files[first : first+6] {
			text := string(file.Data)
			for range 3 {
				// Modulo spreads the cuts, which rapid would draw near the start.
				from := rapid.IntRange(0, 1<<20).Draw(r, "from") * 7919 % (len(text) + 1)
				to := min(len(text), from+rapid.SampledFrom([]int{0, 1, 3, 20, 5000}).Draw(r, "length"))
				text = text[:from] + rapid.SampledFrom([]string{"", "(", ")", "{", "}", `"`, "`", ".", ",", "=", "\n", "<"}).Draw(r, "put") + text[to:]
			}
			broken.Files = append(broken.Files, txtar.File{Name: file.Name, Data: []byte(text)})
		}
		for _, site := range mustScan(t, repository(t, broken)).CallSites {
			if site.Line < 1 || site.Invocation == "" {
				r.Fatalf("%+v", site)
			}
		}
	})
}

// Each of these would take minutes, or the whole stack, if some step were quadratic or unbounded.
func TestDegenerateSourceIsScanned(t *testing.T) {
	const n, call = 20_000, "openai.chat.completions.create(messages=a)\n"
	for name, source := range map[string]string{
		"nested.py":   call + "a = " + strings.Repeat("[\n", n),
		"chain.py":    call + "a = b" + strings.Repeat(".c()\\\n", n),
		"assigned.py": strings.Repeat("a = a + a\n", n) + call,
		"cycle.py":    "def a(): return b()\ndef b(): return a() + a()\n" + call,
		"slots.js":    call + strings.Repeat("`${\n", n),
		"heredocs.rb": call + strings.Repeat("a = <<A\n", n),
		"doubled.sh":  "a=claude\n" + strings.Repeat("a=$a$a\n", 200) + "claude -p \"$a\"",
	} {
		sites := mustScan(t, repository(t, &txtar.Archive{Files: []txtar.File{{Name: name, Data: []byte(source)}}})).CallSites
		if len(sites) != 1 {
			t.Errorf("%s: %d sites", name, len(sites))
		}
	}
}
