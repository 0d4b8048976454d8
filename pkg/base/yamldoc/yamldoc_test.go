package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
)

func mustParse(t testing.TB, text string) *Doc {
	t.Helper()
	doc, err := Parse("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func mustWrite(t testing.TB, doc *Doc) string {
	t.Helper()
	data, err := doc.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const tidy = `# About the file

# About name
name: Café # on the line
label: NO
time: 12:30
mode: 0755
version: 0.20
nothing: ~
prompt: |
  one
  two
items:
  # About the first
  - a
  - {b: 'c'}
# At the end
`

func TestTidyFileKeepsItsBytes(t *testing.T) {
	for _, text := range []string{tidy, strings.ReplaceAll(tidy, "\n", "\r\n"), "# Title\n\na: 1\n"} {
		if diff := cmp.Diff(text, mustWrite(t, mustParse(t, text))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestFilesAsSavedReadLikeTheCleanOne(t *testing.T) {
	crlf := strings.ReplaceAll(tidy, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(tidy)
	want := mustParse(t, tidy).Root
	for name, text := range map[string]string{"CRLF": crlf, "CR": strings.ReplaceAll(tidy, "\n", "\r"), "BOM": "\ufeff" + tidy, "UTF-16LE": little, "UTF-16BE": big} {
		if diff := cmp.Diff(want, mustParse(t, text).Root); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := []byte("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 10; i++ {
		bomb = fmt.Appendf(bomb, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"a: 1\nb: 2\na: 3\n":                      `f.yaml:3:1: the key "a" is written twice; it is also on line 1`,
		"a: 1\n---\nb: 2\n":                       "second document",
		"a: 1\n---\n---\nb: 2\n":                  "second document",
		"- a\n":                                   "must be a mapping of keys to values, not a list",
		"a: [\n":                                  "not valid YAML",
		"a: 1\nb: caf\xe9\n":                      "f.yaml:2:1: the text is not UTF-8",
		"a\x00:\x00 \x001\x00":                    "not UTF-8",
		"a: 1\n<<<<<<< HEAD\nb: 1\n=====":         "f.yaml:2:1: the file holds the markers of an unfinished git merge",
		"```yaml\na: 1\n```\n":                    "remove the Markdown fence on line 1",
		"a:\n\tb: 1\n":                            "line 2 is indented with a tab",
		"a:\u00a01\nb: 2\n":                       "line 1 has a no-break space",
		"a: Note: this\n":                         "in quotes",
		"a: [" + strings.Repeat("a,", MaxEntries): "limit of 500000 lines and list items",
		"a: {{name}}\n":                           "quote text that starts with {",
		"a: &a [*a]\n":                            "an alias contains itself",
		"a: &a {<<: *a}\n":                        "an alias contains itself",
		string(bomb):                              "aliases expand beyond the limit",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 99) + "]": "aliases expand beyond the limit",
		"a: " + strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1):          "nested deeper than the limit",
		"a: " + strings.Repeat("[", 1<<18):                                                 "depth",
		strings.Repeat("#", MaxBytes+1):                                                    "larger than the limit of 16 MB",
	} {
		if _, err := Parse("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse("f.yaml", []byte("word")); !errors.Is(err, ErrNotMapping) {
		t.Errorf("got %v, want ErrNotMapping", err)
	}
}

func TestAliasesAndMergeKeysAreResolved(t *testing.T) {
	root := mustParse(t, "base: &b {x: 1, y: 2}\none:\n  # shared\n  <<: *b\n  y: 3\ntwo: *b\n").Root
	Set(Get(root, "two"), "x", String("own"))
	if got, want := string(AppendJSON(nil, root)), `{"base":{"x":1,"y":2},"one":{"x":1,"y":3},"two":{"x":"own","y":2}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if text := mustWrite(t, Wrap(root)); !strings.Contains(text, "# shared") {
		t.Errorf("a comment is lost:\n%s", text)
	}
}

func TestFileOfCommentsKeepsThem(t *testing.T) {
	doc := mustParse(t, "# Nothing yet.\n")
	Set(doc.Root, "a", String("b"))
	if got := mustWrite(t, doc); got != "# Nothing yet.\na: b\n" {
		t.Errorf("got %q", got)
	}
}

func TestStringIsQuotedForOlderReaders(t *testing.T) {
	for _, text := range []string{"no", "On", "2026-01-02T03:04:05Z", "0123", "1e3", "12:30", "null", "", "~", ".inf"} {
		got, err := Format(map[string]string{"k": text})
		if want := fmt.Sprintf("k: %q\n", text); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestPatchChangesOnlyWhatDiffers(t *testing.T) {
	target := mustParse(t, `# top
size: 1 # small
mine: kept
gone: x # why it was here
items:
  - id: a # first
    n: 1
    extra: kept
  - id: b # second
    n: 2
`)
	before := mustParse(t, "{size: 1, gone: x, items: [{id: a, n: 1}, {id: b, n: 2}]}").Root
	after, err := ParseValue("after", []byte(`{"size": 2, "items": [{"id": "c"}, {"id": "b", "n": 2}, {"id": "a", "n": 5}], "new": "yes"}`))
	if err != nil {
		t.Fatal(err)
	}
	Patch(target.Root, before, after)
	want := `# why it was here
# top
size: 2 # small
mine: kept
items:
  - id: c
  - id: b # second
    n: 2
  - id: a # first
    n: 5
    extra: kept
new: "yes"
`
	if diff := cmp.Diff(want, mustWrite(t, target)); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeLeavesWrongTypesEmpty(t *testing.T) {
	type Inner struct {
		N int `yaml:"n"`
	}
	type record struct {
		Inner   `yaml:",inline"`
		Text    string            `yaml:"text"`
		Flag    *bool             `yaml:"flag"`
		Old     bool              `yaml:"old"`
		Words   []string          `yaml:"words"`
		Levels  map[string]string `yaml:"levels"`
		Any     any               `yaml:"any"`
		Skipped string            `yaml:"-"`
	}
	var got record
	root := mustParse(t, "{n: 0x10, text: [a], flag: maybe, old: yes, words: [a, {b: c}, 0.20], levels: {1: low}, any: {2026-01-02: [2026-01-03, 1, null]}, '-': x}").Root
	Decode(root, &got)
	want := record{Inner: Inner{16}, Old: true, Words: []string{"a", "0.20"}, Levels: map[string]string{"1": "low"}, Any: map[string]any{"2026-01-02": []any{"2026-01-03", 1, nil}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIsBool(t *testing.T) {
	for text, want := range map[string]bool{"true": true, "False": true, "yes": true, "Off": true, `"yes"`: false, `"true"`: false, "y": false, "1": false, "null": false, "[]": false} {
		if got := IsBool(Get(mustParse(t, "k: "+text).Root, "k")); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

// FuzzRewrite requires that whatever parses can be written back with its values and comments, and as valid JSON.
func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{tidy, "a: &x [1, {b: .nan}]\nc: *x\n", "a: >-\n  b\n\n   c\n", "? a\n: !!binary aGk=\n", "a: [b, # c\n  d]\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := Parse("f.yaml", data)
		if err != nil {
			return
		}
		if text := AppendJSON(nil, doc.Root); !jsontext.Value.IsValid(text) {
			t.Fatalf("not JSON: %s", text)
		}
		written := mustWrite(t, doc)
		if !Equal(mustParse(t, written).Root, doc.Root) {
			t.Fatalf("values differ in:\n%s", written)
		}
		for _, comment := range Comments(doc.Root) {
			if !strings.Contains(written, comment) {
				t.Fatalf("%q is lost in:\n%s", comment, written)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := []byte("items:\n" + strings.Repeat("  - id: reply::too_long\n    description: The reply runs past what the screen shows.\n    tags: []\n", 500))
	b.Run("yaml.v3 alone", func(b *testing.B) {
		for b.Loop() {
			if err := yaml.Unmarshal(data, new(yaml.Node)); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Parse", func(b *testing.B) {
		for b.Loop() {
			mustParse(b, string(data))
		}
	})
}
