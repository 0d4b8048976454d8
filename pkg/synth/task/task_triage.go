package task

import (
	"maps"
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
)

var triageKind = &kind{name: Triage, title: "Prepare the plan", due: triageDue, brief: briefTriage, submit: submitTriage}

func triageDue(snap *Snapshot) bool { return !snap.Planned() && snap.Agenda.Proposal == nil }

func briefTriage(b *briefing) error {
	b.prompt(Triage)
	b.product()
	b.invariants("")
	sites := slices.Clone(b.Sites)
	slices.SortStableFunc(sites, func(a, b *bundle.Site) int { return b.SampleCount - a.SampleCount })
	b.facts("Call sites", lists.Map(sites, func(s *bundle.Site) siteFacts {
		facts := siteInBrief(s)
		facts.Observed = s.Observed
		return facts
	}))
	packs, err := b.AvailablePacks()
	if err != nil {
		return err
	}
	for _, available := range packs {
		if slices.Contains(b.Agenda.NoPacks, available.ID) {
			continue
		}
		b.facts("Pack "+available.ID, struct {
			Description string                   `json:"description"`
			Required    bool                     `json:"required,omitempty"`
			Signals     []string                 `json:"signals,omitempty"`
			Questions   []pack.Question          `json:"questions,omitempty"`
			Answered    map[string]bundle.Answer `json:"already_answered_by_the_user,omitempty"`
		}{
			available.Description, available.AppliesWhen.Always || slices.Contains(b.Agenda.Packs, available.ID),
			available.AppliesWhen.AutoSignals, available.Questions, b.usersAnswers(available.ID),
		})
		b.say("%s", available.Interview)
	}
	return nil
}

func submitTriage(d *draft) error {
	var handed struct {
		Coverage []*bundle.Coverage `yaml:"invariant_coverage"`
		Proposal Proposal           `yaml:",inline"`
	}
	d.decode(Triage, d.root, &handed)
	d.distinct(items(d.root, "invariant_coverage"), "invariant")
	for _, coverage := range items(d.root, "invariant_coverage") {
		d.oneOf(yamldoc.Get(coverage, "invariant"), "an invariant", d.invariantNames())
		d.oneOf(yamldoc.Get(coverage, "enforced_in"), "a call site", d.SiteIDs())
		d.oneOf(yamldoc.Get(coverage, "likely_gap_in"), "a call site", d.SiteIDs())
	}
	d.distinct(items(d.root, "ranking"), "id")
	for _, ranked := range items(d.root, "ranking") {
		d.oneOf(yamldoc.Get(ranked, "id"), "a call site", d.SiteIDs())
	}
	packs, err := d.AvailablePacks()
	if err != nil {
		return err
	}
	d.checkPacks(packs, &handed.Proposal)
	if d.failed() {
		return nil
	}

	ReplaceAll(d.Changes, d.Coverage, handed.Coverage, identifyCoverage)
	for _, coverage := range handed.Coverage {
		invariant := d.Invariants[slices.Index(d.invariantNames(), coverage.Invariant)]
		if concerned := lists.Unique(slices.Concat(coverage.EnforcedIn, coverage.LikelyGapIn)); len(concerned) > 0 && len(concerned) < len(d.Sites) {
			d.Update(invariant, func() { invariant.AppliesTo = concerned })
		}
	}
	ranked := lists.Map(handed.Proposal.Ranking, RankID)
	for _, site := range lists.Filter(d.Sites, func(s *bundle.Site) bool { return !slices.Contains(ranked, s.ID) }) {
		handed.Proposal.Ranking = append(handed.Proposal.Ranking, Rank{site.ID, site.UseCase})
	}
	d.Proposal = &handed.Proposal
	return nil
}

func (d *draft) checkPacks(packs pack.Set, p *Proposal) {
	known := lists.Map(packs, func(available *pack.Pack) string { return available.ID })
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
	engaged, err := d.Engage(p, d.Agenda.Packs, d.Agenda.NoPacks)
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
	return lists.Map(p.Questions, func(q pack.Question) string { return q.Key })
}
