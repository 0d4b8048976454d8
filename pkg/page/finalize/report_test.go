package finalize

import (
	"errors"
	"strings"
	"testing"

	"evals/pkg/suite/bundle"
)

func render(b *bundle.Bundle) string {
	b.Meta = &bundle.Meta{}
	b.Index()
	return string(Report(b))
}

func requireAll(t *testing.T, report string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(report, want) {
			t.Errorf("%q is not in:\n%s", want, report)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const text = "a | b\n## c ![d](e) <img> `f` _g_ h_i"
	requireAll(t, render(&bundle.Bundle{Packs: []*bundle.Pack{{ID: "p", Name: text}}, Sites: []*bundle.Site{{ID: text}}}),
		"| p | a \\| b ## c !\\[d\\](e) \\<img> \\`f\\` \\_g\\_ h_i |",
		"### `` a | b ## c ![d](e) <img> `f` _g_ h_i ``\n")
}

func TestUnfinishedWorkDoesNotLookClean(t *testing.T) {
	failure := func(name string) *bundle.FailureMode {
		return &bundle.FailureMode{CallSiteID: "a", Name: name, GraderID: name, GraderDeferred: name == "deferred"}
	}
	requireAll(t, render(&bundle.Bundle{
		Sites:        []*bundle.Site{{ID: "a"}},
		FailureModes: []*bundle.FailureMode{failure("deferred"), failure("missing"), failure("prose"), failure("off"), failure("waived"), failure("broken")},
		Graders: []*bundle.Grader{
			{ID: "prose", Kind: bundle.KindDeterministic}, {ID: "off", Disabled: "noisy"},
			{ID: "waived", ValidationError: "no rubric"}, {ID: "broken", LoadError: errors.New("at /home/me")},
		},
		Taxonomy: []*bundle.TaxonomyNode{{ID: "loop", ParentID: "loop"}},
	}), "**Not analysed yet.**", "Grader: deferred", "Grader: not written yet", "prose only", "(disabled: noisy)",
		"## Validation warnings\n\n- `waived`: no rubric\n- `broken`: its file cannot be read\n", "- `loop`")
}
