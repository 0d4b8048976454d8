package machine

import (
	"maps"
	"slices"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
)

func (e *engine) briefTriage(_ task, out *briefing) {
	out.prompt(kindTriage)
	out.product()
	out.invariants("")
	sites := slices.Clone(e.b.Sites)
	slices.SortStableFunc(sites, func(a, b *bundle.Site) int { return b.SampleCount - a.SampleCount })
	out.facts("Call sites", project(sites, func(s *bundle.Site) siteFacts {
		facts := siteInBrief(s)
		facts.Observed = s.Observed
		return facts
	}))
	for _, available := range e.packs() {
		if slices.Contains(e.run.NoPacks, available.ID) {
			continue
		}
		out.facts("Pack "+available.ID, struct {
			Description string                   `json:"description"`
			Required    bool                     `json:"required,omitempty"`
			Signals     []string                 `json:"signals,omitempty"`
			Questions   []pack.Question          `json:"questions,omitempty"`
			Answered    map[string]bundle.Answer `json:"already_answered_by_the_user,omitempty"`
		}{
			available.Description, available.AppliesWhen.Always || slices.Contains(e.run.Packs, available.ID),
			available.AppliesWhen.AutoSignals, available.Questions, e.usersAnswers(available.ID),
		})
		out.say("%s", available.Interview)
	}
}

func (e *engine) submitTriage(_ task, d *draft) {
	var handed struct {
		Coverage []*bundle.Coverage `yaml:"invariant_coverage"`
		Proposal proposal           `yaml:",inline"`
	}
	d.decode(kindTriage, d.root, &handed)
	d.distinct(items(d.root, "invariant_coverage"), "invariant")
	for _, coverage := range items(d.root, "invariant_coverage") {
		d.oneOf(yamldoc.Get(coverage, "invariant"), "an invariant", e.invariantNames())
		d.oneOf(yamldoc.Get(coverage, "enforced_in"), "a call site", e.siteIDs())
		d.oneOf(yamldoc.Get(coverage, "likely_gap_in"), "a call site", e.siteIDs())
	}
	d.distinct(items(d.root, "ranking"), "id")
	for _, ranked := range items(d.root, "ranking") {
		d.oneOf(yamldoc.Get(ranked, "id"), "a call site", e.siteIDs())
	}
	d.checkPacks(&handed.Proposal)
	if d.failed() {
		return
	}

	replaceAll(e, e.b.Coverage, handed.Coverage, identifyCoverage)
	for _, coverage := range handed.Coverage {
		invariant := e.b.Invariants[slices.Index(e.invariantNames(), coverage.Invariant)]
		if concerned := unique(slices.Concat(coverage.EnforcedIn, coverage.LikelyGapIn)); len(concerned) > 0 && len(concerned) < len(e.b.Sites) {
			invariant.AppliesTo = concerned
			e.try(e.tx.Put(invariant))
		}
	}
	ranked := project(handed.Proposal.Ranking, rankID)
	for _, site := range filter(e.b.Sites, func(s *bundle.Site) bool { return !slices.Contains(ranked, s.ID) }) {
		handed.Proposal.Ranking = append(handed.Proposal.Ranking, rank{site.ID, site.UseCase})
	}
	e.run.Proposal = &handed.Proposal
}

func (d *draft) checkPacks(p *proposal) {
	packs := d.packs()
	known := project(packs, func(available *pack.Pack) string { return available.ID })
	d.distinct(items(d.root, "packs"), "id")
	for _, proposed := range items(d.root, "packs") {
		d.oneOf(yamldoc.Get(proposed, "id"), "a pack", known)
		for key := range yamldoc.Pairs(yamldoc.Get(proposed, "answers")) {
			if keys := questionKeys(packs.Get(yamldoc.Scalar(yamldoc.Get(proposed, "id")))); len(keys) > 0 {
				d.oneOf(key, "a key of this pack", keys)
			}
		}
	}
	if d.failed() {
		return
	}
	engaged, err := d.engage(p, d.run.Packs, d.run.NoPacks)
	if err != nil {
		d.fail(at(d.root, "packs"), "packs", "%v", err)
		return
	}
	answered := map[string][]string{}
	for _, entry := range engaged {
		answered[entry.ID] = slices.Sorted(maps.Keys(entry.InterviewAnswers))
	}
	for _, asked := range items(d.root, "questions") {
		d.oneOf(yamldoc.Get(asked, "pack"), "a recommended or required pack", slices.Sorted(maps.Keys(answered)))
		if keys, isEngaged := answered[yamldoc.Scalar(yamldoc.Get(asked, "pack"))]; isEngaged {
			d.oneOf(yamldoc.Get(asked, "key"), "a key that has an answer to be its default", keys)
		}
	}
}

func questionKeys(p *pack.Pack) []string {
	if p == nil {
		return nil
	}
	return project(p.Questions, func(q pack.Question) string { return q.Key })
}

func (e *engine) invariantNames() []string {
	return project(e.b.Invariants, func(i *bundle.Invariant) string { return i.Name })
}
