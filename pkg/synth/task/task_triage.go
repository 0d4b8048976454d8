package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// Proposal is the triage agent's draft, held until the user has confirmed it.
type Proposal struct {
	Packs []struct {
		ID          string                   `yaml:"id" json:"id"`
		Recommended bool                     `yaml:"recommended" json:"recommended"`
		Reason      string                   `yaml:"reason" json:"reason"`
		Answers     map[string]bundle.Answer `yaml:"answers" json:"answers"`
	} `yaml:"packs" json:"packs"`
	Questions []question `yaml:"questions" json:"questions"`
	Ranking   []Rank     `yaml:"ranking" json:"ranking"`
}

type question struct {
	Pack  string `yaml:"pack" json:"pack"`
	Key   string `yaml:"key" json:"key"`
	Ask   string `yaml:"ask" json:"ask"`
	Reply string `yaml:"-" json:"reply,omitempty"`
}

type Rank struct {
	ID     string `yaml:"id" json:"id"`
	Reason string `yaml:"reason" json:"reason"`
}

func RankID(r Rank) string { return r.ID }

// PutFirst moves sites to the head of the ranking.
func (p *Proposal) PutFirst(ids []string) {
	place := func(r Rank) int {
		if at := slices.Index(ids, r.ID); at >= 0 {
			return at
		}
		return len(ids)
	}
	slices.SortStableFunc(p.Ranking, func(a, b Rank) int { return place(a) - place(b) })
}

const sourceUser = "user"

// AvailablePacks returns the plugin's packs and the user's own.
func (snap *Snapshot) AvailablePacks() (pack.Set, error) {
	packs, err := pack.Load(snap.Dir)
	if err != nil {
		return nil, InputError{Err: err}
	}
	return packs, nil
}

// Engage works out the entries of packs.yaml from the proposal, the user's choices and their earlier answers.
func (snap *Snapshot) Engage(p *Proposal, add, remove []string) ([]bundle.Pack, error) {
	selection := pack.Selection{Add: add, Remove: remove}
	given := map[string]map[string]bundle.Answer{}
	for _, proposed := range p.Packs {
		given[proposed.ID] = proposed.Answers
		if proposed.Recommended {
			selection.Recommended = append(selection.Recommended, proposed.ID)
		}
	}
	packs, err := snap.AvailablePacks()
	if err != nil {
		return nil, err
	}
	for _, earlier := range snap.Packs {
		if earlier.EnabledBy == "explicit" && packs.Get(earlier.ID) != nil && !slices.Contains(remove, earlier.ID) {
			selection.Add = lists.Unique(append(slices.Clone(selection.Add), earlier.ID))
		}
	}
	engaged, err := packs.Resolve(selection)
	if err != nil {
		return nil, err
	}
	for i := range engaged {
		id := engaged[i].ID
		if engaged[i].InterviewAnswers, err = packs.Get(id).Answers(given[id]); err != nil {
			return nil, err
		}
		if engaged[i].InterviewAnswers == nil {
			engaged[i].InterviewAnswers = map[string]bundle.Answer{}
		}
		maps.Copy(engaged[i].InterviewAnswers, snap.usersAnswers(id))
		for _, q := range p.Questions {
			if q.Pack == id && q.Reply != "" {
				engaged[i].InterviewAnswers[q.Key] = bundle.Answer{Answer: q.Reply, Source: sourceUser}
			}
		}
	}
	return engaged, nil
}

// usersAnswers returns what the user said about a pack in an earlier run.
func (snap *Snapshot) usersAnswers(packID string) map[string]bundle.Answer {
	answers := map[string]bundle.Answer{}
	for _, earlier := range snap.Packs {
		if earlier.ID == packID {
			maps.Copy(answers, earlier.InterviewAnswers)
		}
	}
	maps.DeleteFunc(answers, func(_ string, a bundle.Answer) bool { return a.Source != sourceUser })
	return answers
}

// AnswerText puts an answer of any shape into words.
func AnswerText(value any) string {
	var parts []string
	switch typed := value.(type) {
	case nil:
	case []any:
		parts = lists.Map(typed, AnswerText)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			parts = append(parts, key+": "+AnswerText(typed[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
