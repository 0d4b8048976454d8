package task

import (
	"cmp"

	"evals/pkg/base/lists"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

var profileKind = &kind{name: Profile, title: "Describe the product", due: profileDue, brief: briefProfile, submit: submitProfile}

// profileDue waits, where not even the scan saw a call, until an agent has found one.
func profileDue(snap *Snapshot) bool {
	return len(snap.Sites) > 0 && (snap.Profile == nil || snap.mustRedo(Task{Kind: Profile}))
}

func briefProfile(b *briefing) error {
	b.prompt(Profile)
	if hint := b.Meta.ProductHint; hint != "" {
		b.facts("What is known of the product", hint)
	}
	b.facts("Invariants from an earlier run; keep the name of each that still holds", b.Invariants)
	if b.noSource {
		return b.sitesAsRecorded()
	}
	b.facts("Where models are called, for finding the prompts", lists.Filter(lists.Unique(lists.Map(b.Sites, location)), func(at string) bool { return at != "" }))
	return nil
}

func submitProfile(d *draft) error {
	var handed struct {
		Hint       string              `yaml:"product_hint"`
		Profile    *bundle.Profile     `yaml:"product_profile"`
		Invariants []*bundle.Invariant `yaml:"implicit_invariants"`
	}
	d.decode(Profile, d.root, &handed)
	for _, section := range yamldoc.Pairs(yamldoc.Get(d.root, "product_profile")) {
		for _, item := range yamldoc.Items(section) {
			d.citeEvidence(yamldoc.Get(item, "evidence"), false)
		}
	}
	d.distinct(items(d.root, "implicit_invariants"), "name")
	for _, invariant := range items(d.root, "implicit_invariants") {
		for _, evidence := range items(invariant, "evidence") {
			d.citeEvidence(evidence, false)
		}
	}
	if d.failed() {
		return nil
	}

	if d.Profile != nil {
		handed.Profile.Origin = d.Profile.Origin
	}
	d.Put(handed.Profile)
	for _, invariant := range handed.Invariants {
		invariant.AppliesTo = bundle.AllCallSites // until triage has looked at the sites
	}
	ReplaceAll(d.Changes, d.Invariants, handed.Invariants, func(i *bundle.Invariant) (string, *bundle.Origin) { return i.Name, &i.Origin })
	ReplaceAll(d.Changes, d.Coverage, nil, identifyCoverage)
	d.SetHint(cmp.Or(d.Meta.ProductHint, handed.Hint))
	return nil
}

func identifyCoverage(c *bundle.Coverage) (string, *bundle.Origin) { return c.Invariant, &c.Origin }
