package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// author writes YAML as a person might, with a numbered comment in any place that can hold one.
type author struct {
	*rapid.T
	strings.Builder
	comments []string
}

func (a *author) comment(before, after string) string {
	if rapid.IntRange(0, 2).Draw(a.T, "comment") > 0 {
		return ""
	}
	a.comments = append(a.comments, fmt.Sprintf("# note %d.", len(a.comments)))
	return before + a.comments[len(a.comments)-1] + after
}

func (a *author) above(indent string) {
	gap := rapid.SampledFrom([]string{"", "", "\n"})
	a.WriteString(gap.Draw(a.T, "gap") + a.comment(rapid.SampledFrom([]string{indent, ""}).Draw(a.T, "indent"), "\n") + gap.Draw(a.T, "gap"))
}

func (a *author) mapping(indent string, depth int, afterDash bool) {
	for i := range rapid.IntRange(1, 3).Draw(a.T, "keys") {
		if i > 0 || !afterDash {
			a.above(indent)
			a.WriteString(indent)
		}
		fmt.Fprintf(a, "k%d:", i)
		a.value(indent, depth)
	}
}

func (a *author) value(indent string, depth int) {
	inner := indent + "  "
	switch rapid.IntRange(0, min(2+2*depth, 4)).Draw(a.T, "kind") {
	case 0:
		scalars := []string{"", " word", " NO", " 0755", " 12:30", " 0.20", " ~", " 'it''s'", ` "a\tb"`, " 2026-02-30", " []", " {}", " [a, b]", " {a: b}", " São ⚓ 🙂"}
		a.WriteString(rapid.SampledFrom(scalars).Draw(a.T, "scalar") + a.comment("  ", "") + "\n")
	case 1:
		header := rapid.SampledFrom([]string{" |", " |-", " |+", " >", " >-"}).Draw(a.T, "header")
		a.WriteString(header + a.comment(" ", "") + "\n" + inner + "one\n")
		a.WriteString(rapid.SampledFrom([]string{"", inner + "two \n", "\n" + inner + "two\n", inner + "  deeper\n" + inner + "back\n"}).Draw(a.T, "lines"))
	case 2:
		a.WriteString(" [" + a.comment(" ", "") + "\n" + inner + "a," + a.comment(" ", "") + "\n" + a.comment(inner, "\n") + inner + "b\n" + inner + "]" + a.comment(" ", "") + "\n")
	case 3:
		a.WriteString(a.comment(" ", "") + "\n")
		a.mapping(inner, depth-1, false)
	case 4:
		a.WriteString(a.comment(" ", "") + "\n")
		dash := rapid.SampledFrom([]string{indent, inner}).Draw(a.T, "dash")
		for range rapid.IntRange(1, 3).Draw(a.T, "items") {
			a.above(dash)
			a.WriteString(dash + "-")
			if rapid.Bool().Draw(a.T, "record") {
				a.WriteString(" ")
				a.mapping(dash+"  ", depth-1, true)
			} else {
				a.value(dash+"  ", depth-1)
			}
		}
	}
}

func TestLoadThenSaveLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := &author{T: t}
		a.WriteString(a.comment("", "\n") + rapid.SampledFrom([]string{"", "---\n"}).Draw(t, "start"))
		a.mapping("", 3, false)
		a.above("")
		doc, err := Parse("f.yaml", []byte(a.String()))
		if err != nil {
			t.Fatalf("%v in:\n%s", err, a.String())
		}
		written, err := doc.Bytes()
		if err != nil {
			t.Fatalf("%v for:\n%s", err, a.String())
		}
		again, err := Parse("f.yaml", written)
		if err != nil || !Equal(again.Root, doc.Root) {
			t.Fatalf("values differ (%v):\n%s\nbecame\n%s", err, a.String(), written)
		}
		for _, comment := range a.comments {
			if count := strings.Count(string(written), comment); count != 1 {
				t.Fatalf("%q occurs %d times:\n%s\nbecame\n%s", comment, count, a.String(), written)
			}
		}
	})
}

func TestAnyStringSurvives(t *testing.T) {
	awkward := rapid.StringOf(rapid.SampledFrom([]rune("a0 \t\n\r#:-'\"\\|>&*!%@`{[,?\u0085\u2028\ufeff\x00\x1b🙂")))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(awkward, rapid.String()).Draw(t, "text")
		want := map[string]any{"list": []any{text, map[string]any{text: text}}}
		written, err := Format(want)
		if err != nil {
			t.Fatal(err)
		}
		doc, err := Parse("f.yaml", []byte(written))
		if err != nil {
			t.Fatal(err)
		}
		var got any
		if err := json.Unmarshal(AppendJSON(nil, doc.Root), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(any(want), got); diff != "" {
			t.Fatal(diff)
		}
	})
}
