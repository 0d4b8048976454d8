package host

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Reply{
		" Yes, please. ":                {{Verb: Yes}},
		"pick 12":                       {{Verb: Count, Number: 12}},
		"start with sha::00ff":          {{Verb: StartWith, Refs: []string{"sha::00ff"}}},
		"reorder b, a c":                {{Verb: Reorder, Refs: []string{"b", "a", "c"}}},
		"drop 2, 3 because noise; y":    {{Verb: Drop, Refs: []string{"2", "3"}, Text: "noise"}, {Verb: Yes}},
		"Re-rank tone to LOW":           {{Verb: Rerank, Refs: []string{"tone"}, Text: "LOW"}},
		"add to chat: quotes old rates": {{Verb: Add, Refs: []string{"chat"}, Text: "quotes old rates"}},
		"add tone is rude":              {{Verb: Add, Text: "tone is rude"}},
		"2 = EU only\r\nno-pack brand":  {{Verb: Question, Number: 2, Text: "EU only"}, {Verb: NoPack, Refs: []string{"brand"}}},
		"skip":                          {{Verb: Skip}},

		// Anything that only looks like the grammar is left to the model.
		"":                    nil,
		"0":                   nil,
		"drop the second one": nil,
		"yes but not site 3":  nil,
		"don't publish":       nil,
		"y; what is a pack?":  nil,
	} {
		if diff := cmp.Diff(want, ParseReply(text), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("ParseReply(%q):\n%s", text, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("drop 1,2 because x; rerank a high; 3=b")
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range ParseReply(text) {
			numbered := s.Verb == Count || s.Verb == Question
			if s.Verb == "" || numbered != (s.Number > 0) {
				t.Fatalf("%q gave %+v", text, s)
			}
		}
	})
}
