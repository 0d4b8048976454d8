package machine

import (
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func (e *engine) briefProfile(_ task, out *briefing) {
	out.prompt(kindProfile)
	if hint := e.b.Meta.ProductHint; hint != "" {
		out.facts("What is known of the product", hint)
	}
	out.facts("Invariants from an earlier run; keep the name of each that still holds", e.b.Invariants)
	out.facts("Where models are called, for finding the prompts", filter(unique(project(e.b.Sites, location)), func(at string) bool { return at != "" }))
}

func (e *engine) submitProfile(_ task, d *draft) {
	var handed struct {
		Hint       string              `yaml:"product_hint"`
		Profile    *bundle.Profile     `yaml:"product_profile"`
		Invariants []*bundle.Invariant `yaml:"implicit_invariants"`
	}
	d.decode(kindProfile, d.root, &handed)
	for _, section := range yamldoc.Pairs(yamldoc.Get(d.root, "product_profile")) {
		for _, item := range yamldoc.Items(section) {
			d.cite(yamldoc.Get(item, "evidence"), false)
		}
	}
	d.distinct(items(d.root, "implicit_invariants"), "name")
	for _, invariant := range items(d.root, "implicit_invariants") {
		for _, evidence := range items(invariant, "evidence") {
			d.cite(evidence, false)
		}
	}
	if d.failed() {
		return
	}

	if e.b.Profile != nil {
		handed.Profile.Origin = e.b.Profile.Origin
	}
	e.try(e.tx.Put(handed.Profile))
	for _, invariant := range handed.Invariants {
		invariant.AppliesTo = bundle.AllCallSites // until triage has looked at the sites
	}
	replaceAll(e, e.b.Invariants, handed.Invariants, func(i *bundle.Invariant) (string, *bundle.Origin) { return i.Name, &i.Origin })
	replaceAll(e, e.b.Coverage, nil, identifyCoverage)
	if e.b.Meta.ProductHint == "" {
		e.b.Meta.ProductHint = handed.Hint
	}
	e.putMeta()
}

func identifyCoverage(c *bundle.Coverage) (string, *bundle.Origin) { return c.Invariant, &c.Origin }
