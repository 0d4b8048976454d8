package pack

import (
	"slices"
	"strings"
	"testing"

	"evals/pkg/suite/bundle"
)

func TestThemesFollowTheAnswers(t *testing.T) {
	p := &Pack{Failures: "always\n- [if on] on\n[if off] off\n[if mode=a] a\n[if mode=b] b\n[if list] list\n[if none] none\n" +
		"[if flags=x] x\n[if flags=y] y\n[if words=b] words\n[if unasked] unasked\n"}
	got := p.Themes(map[string]bundle.Answer{
		"on": {Answer: true}, "off": {Answer: false}, "mode": {Answer: "a"}, "list": {Answer: []any{"GDPR"}}, "none": {Answer: []any{}},
		"flags": {Answer: map[string]any{"x": true, "y": false}}, "words": {Answer: "mostly b", Source: "user"},
	})
	if want := "always\n- on\na\nlist\nx\nwords\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBundledConditionsNameRealAnswers(t *testing.T) {
	packs, err := Load(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range packs {
		for line := range strings.Lines(p.Failures) {
			match := condition().FindStringSubmatch(line)
			if match != nil && !slices.ContainsFunc(p.Questions, func(q Question) bool { return q.Key == match[2] && (match[3] == "" || q.accepts(match[3])) }) {
				t.Errorf("%s: no question can meet %s", p.ID, match[0])
			}
		}
	}
}
