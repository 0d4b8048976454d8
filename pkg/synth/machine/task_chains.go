package machine

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/validate"
)

func (e *engine) briefChains(t task, out *briefing) {
	out.prompt(kindChains)
	out.prompt("failure_modes")
	out.product()
	out.facts("Call sites", project(e.order(), siteInBrief))
	out.facts("The user skipped these; list no chain that is made of them alone", project(filter(e.order(), isSkipped), siteID))
	out.facts("What the traces show to flow from one site into another", e.observedFlows())
	out.facts("Chains from an earlier run; list again, under the same name, each that still holds", e.b.Chains)
	_, force := e.redo(t)
	for _, chain := range e.b.Chains {
		out.settled(chain.ID, force)
	}
}

func (e *engine) submitChains(t task, d *draft) {
	d.decode(kindChains, d.root, &struct{}{})
	d.distinct(items(d.root, "chains"), "name")
	_, force := e.redo(t)
	var (
		chains, gone []*bundle.Chain
		changes      []change
	)
	for _, node := range items(d.root, "chains") {
		chain := d.chain(node)
		c := e.planChange(chain.ID, d.failures(node, chain.ID, e.sitesNamed(chain.CallSiteIDs)...), force, everyOne)
		if old := e.b.Chain(chain.ID); old != nil && !e.mayReplace(old, force) {
			chain = old
		} else if old != nil {
			chain.Origin = old.Origin
		}
		d.requireCoverage(node, bundle.ChainShortfalls(c.result), chain.CoverageNote)
		chains, changes = append(chains, chain), append(changes, c)
	}
	// A chain that is not listed again goes, unless people have worked on it.
	for _, old := range e.b.Chains {
		if slices.ContainsFunc(chains, func(c *bundle.Chain) bool { return c.ID == old.ID }) {
			continue
		}
		if e.mayRemoveChain(old, force) {
			gone = append(gone, old)
		} else {
			chains = append(chains, old)
		}
	}
	if loop := validate.Cycle(chains); loop != nil {
		d.fail(at(d.root, "chains"), "cycle", "together the chains form a loop, %s; keep the direction that matters more", strings.Join(loop, " → "))
	}
	if d.failed() {
		return
	}

	e.try(e.tx.EnsureList(&bundle.Chain{}))
	for _, chain := range gone {
		e.removeChain(chain)
	}
	for _, chain := range chains {
		if old := e.b.Chain(chain.ID); old != chain {
			if old != nil {
				e.keepCopyIfEdited(old)
			}
			e.try(e.tx.PutAuthored(chain))
		}
	}
	e.try(e.tx.EnsureList(&bundle.FailureMode{Scope: bundle.ScopeChain}))
	for _, c := range changes {
		e.applyChange(c)
	}
	e.completeStep(stepChains, bundle.ChainsFile, bundle.ChainFailsFile)
}

func (d *draft) chain(node *yaml.Node) *bundle.Chain {
	handed := read[struct {
		Chain    bundle.Chain `yaml:",inline"`
		Title    string       `yaml:"title"`
		Evidence []string     `yaml:"evidence"`
	}](node)
	chain := &handed.Chain
	chain.ID, chain.Name = chainPrefix+chain.Name, handed.Title
	chain.Rationale = withEvidence(chain.Rationale, handed.Evidence)
	d.oneOf(yamldoc.Get(node, "call_site_ids"), "a call site", d.siteIDs())
	d.evidence(items(node, "evidence"), d.sitesNamed(chain.CallSiteIDs)...)
	switch sites := chain.CallSiteIDs; {
	case chain.DetectionMethod == "ensemble" && len(sites) == 1:
		chain.ID = chainPrefix + sites[0] + "__ensemble"
		if site := d.b.Site(sites[0]); site != nil {
			chain.EnsembleSpanIDs = site.EnsembleSpanIDs
		}
	case len(sites) < 2:
		d.fail(at(node, "call_site_ids"), "chain", "a chain that is not an ensemble has at least two sites")
	case chain.DetectionMethod == "trace_confirmed":
		for i := range sites[1:] {
			if !d.flowObserved(sites[i], sites[i+1]) {
				d.fail(at(node, "detection_method"), "chain", "no trace shows %s feeding %s; choose the method that the code supports", sites[i], sites[i+1])
			}
		}
	}
	return chain
}

func withEvidence(rationale string, evidence []string) string {
	return strings.TrimSpace(rationale) + " (" + strings.Join(evidence, "; ") + ")"
}

func (e *engine) mayRemoveChain(chain *bundle.Chain, force bool) bool {
	return e.mayReplace(chain, force) && len(e.planChange(chain.ID, nil, force, everyOne).result) == 0
}

func (e *engine) removeChain(chain *bundle.Chain) {
	for _, failure := range e.b.FailureModesOf(chain.ID) {
		e.removeWithGrader(failure)
	}
	e.keepCopyIfEdited(chain)
	e.try(e.tx.DeleteAuthored(chain))
}
