package cases

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"evals/pkg/suite/bundle"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func oneSite(dir string) *bundle.Bundle {
	b := &bundle.Bundle{Dir: dir, Sites: []*bundle.Site{{ID: "answer"}}}
	b.Index()
	return b
}

// Whatever a model hands in reaches the driver unchanged, and storing it does not look like a person's edit.
func TestStoredCasesComeBackUnchanged(t *testing.T) {
	b := oneSite(t.TempDir())
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(" \n\r\t#:-'\"a0."))), rapid.SampledFrom([]string{"no", "null", "1e3", "2026-01-02", "<<"}))
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]any{text.Draw(t, "key"): []any{text.Draw(t, "value"), rapid.Float64Range(-1e9, 1e9).Draw(t, "number"), true, nil}}
		input, _ := json.Marshal(want)
		err := bundle.Update(b.Dir, func(tx *bundle.Tx) error {
			set, err := Load(tx.Reader, b)
			if err == nil {
				_, _, err = set.Merge(tx, "answer", "Anything.", []*Case{{Name: "one", Provokes: Ordinary, Input: input}}, nil)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		set, err := Open(b)
		if err != nil {
			t.Fatal(err)
		}
		request, _ := set.Cases[0].Request()
		var got struct{ Input map[string]any }
		if err := json.Unmarshal(request, &got, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got.Input); diff != "" || len(set.Cases) != 1 || !set.Cases[0].Replaceable() {
			t.Fatalf("%d cases, the first %s\n%s", len(set.Cases), set.Cases[0].Author(), diff)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add("version: 1\nowner: answer\ncases:\n- {name: a, provokes: ordinary, input: {1: .nan, b: !!binary /w==}, turns: [a]}\n")
	f.Add("cases: [1, [], {name: []}, null]")
	f.Fuzz(func(t *testing.T, text string) {
		b := oneSite(t.TempDir())
		if err := os.Mkdir(filepath.Join(b.Dir, Dir), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(b.Dir, Dir, "answer.yaml"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		set, err := Open(b)
		if err != nil {
			return
		}
		for _, c := range set.Cases {
			if request, err := c.Request(); err != nil || !jsontext.Value.IsValid(request) {
				t.Fatalf("an accepted case gives %q, %v", request, err)
			}
		}
	})
}
