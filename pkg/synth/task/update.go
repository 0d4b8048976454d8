package task

import (
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
	"evals/pkg/suite/pack"
)

// An update brings a finished suite up to date with the calls that are new, changed or gone. It writes
// only those sites' own files, and its briefs leave out what only a survey of the whole product needs.

func (snap *Snapshot) updating() bool { return snap.Agenda.Mode == ModeUpdate }

// casesDue has an update write a site's cases, in a suite that has any.
func casesDue(snap *Snapshot) []string {
	waiting := lists.Filter(snap.Agenda.Reviewing, func(id string) bool { return snap.Site(id) != nil && !slices.Contains(snap.Agenda.Cased, id) })
	if len(waiting) == 0 {
		return nil
	}
	set, err := cases.Load(snap.Files, snap.Bundle)
	if err != nil || !slices.ContainsFunc(snap.Owners(), func(owner string) bool { return len(set.Of(owner)) > 0 }) {
		return nil // the last validation reports a broken file
	}
	return lists.Filter(waiting, func(id string) bool {
		return len(set.Of(id)) == 0 || len(cases.Unprovoked(snap.Bundle, id, set.Of(id))) > 0
	})
}

// briefChangedCalls stands in for discovery's brief. The draft is the same.
func briefChangedCalls(b *briefing) error {
	b.prompt("changed_calls")
	b.facts("Candidates", lists.Map(lists.Filter(b.Sites, IsProvisional), func(s *bundle.Site) candidateFacts {
		start := func(prompt string) string { return words.Clip(words.Line(prompt), 80) }
		return candidateFacts{siteFacts: siteInBrief(s), Dispatch: s.Dispatch, SystemStart: start(s.SystemPrompt), UserStart: start(s.UserPrompt), SpanNames: s.ObservedNames}
	}))
	b.facts("Settled sites", lists.Map(lists.Filter(b.Sites, func(s *bundle.Site) bool { return !s.Provisional }),
		func(s *bundle.Site) string { return s.ID + " (" + location(s) + ")" }))
	found, err := b.Drift()
	if err == nil {
		b.facts("Changed or gone", DriftLines(found))
	}
	return err
}

// suiteSoFar stands in for the packs' themes and the profile, and offers the taxonomy's groups.
func (b *briefing) suiteSoFar(packs pack.Set) {
	b.facts("The product", b.Meta.ProductHint)
	themes := map[string]string{}
	for _, engaged := range b.Packs {
		if available := packs.Get(engaged.ID); available != nil {
			themes[engaged.ID] = available.Description
		}
	}
	b.facts("Themes, by pack", themes)
	b.facts("Invariants; read any that may apply in the bundle's "+bundle.InvariantsFile, b.invariantNames())
	b.facts("Give each failure mode the taxonomy_node_id that fits, if one does", b.groupIDs())
}

func (snap *Snapshot) groupIDs() []string {
	return lists.Map(bundle.Own(snap.Taxonomy), (*bundle.TaxonomyNode).AuthoredID)
}
