package machine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
	"evals/pkg/synth/answer"
)

// Phase B's one stop: the packs, the interview and the order of the sites.

const planForms = "y | QUESTION_NUMBER=ANSWER | pack ID | no-pack ID | start with SITE | reorder SITE SITE… | skip SITE[,…] [because WHY] | only SITE[,…] | pause"

// proposal is the triage agent's draft, held until the user has confirmed it.
type proposal struct {
	Packs []struct {
		ID          string                   `yaml:"id" json:"id"`
		Recommended bool                     `yaml:"recommended" json:"recommended"`
		Reason      string                   `yaml:"reason" json:"reason"`
		Answers     map[string]bundle.Answer `yaml:"answers" json:"answers"`
	} `yaml:"packs" json:"packs"`
	Questions []question `yaml:"questions" json:"questions"`
	Ranking   []rank     `yaml:"ranking" json:"ranking"`
}

type question struct {
	Pack  string `yaml:"pack" json:"pack"`
	Key   string `yaml:"key" json:"key"`
	Ask   string `yaml:"ask" json:"ask"`
	Reply string `yaml:"-" json:"reply,omitempty"`
}

type rank struct {
	ID     string `yaml:"id" json:"id"`
	Reason string `yaml:"reason" json:"reason"`
}

const sourceUser = "user"

func (e *engine) packs() pack.Set {
	packs, err := pack.Load(e.EvalsDir)
	if err != nil {
		e.try(InputError{err})
	}
	return packs
}

// engage works out the entries of packs.yaml from the proposal, the user's choices and their earlier answers.
func (e *engine) engage(p *proposal, add, remove []string) ([]bundle.Pack, error) {
	selection := pack.Selection{Add: add, Remove: remove}
	given := map[string]map[string]bundle.Answer{}
	for _, proposed := range p.Packs {
		given[proposed.ID] = proposed.Answers
		if proposed.Recommended {
			selection.Recommended = append(selection.Recommended, proposed.ID)
		}
	}
	packs := e.packs()
	for _, earlier := range e.b.Packs {
		if earlier.EnabledBy == "explicit" && packs.Get(earlier.ID) != nil && !slices.Contains(remove, earlier.ID) {
			selection.Add = unique(append(slices.Clone(selection.Add), earlier.ID))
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
		ensure(&engaged[i].InterviewAnswers)
		maps.Copy(engaged[i].InterviewAnswers, e.usersAnswers(id))
		for _, q := range p.Questions {
			if q.Pack == id && q.Reply != "" {
				engaged[i].InterviewAnswers[q.Key] = bundle.Answer{Answer: q.Reply, Source: sourceUser}
			}
		}
	}
	return engaged, nil
}

// usersAnswers returns what the user said about a pack in an earlier run.
func (e *engine) usersAnswers(packID string) map[string]bundle.Answer {
	answers := map[string]bundle.Answer{}
	for _, earlier := range e.b.Packs {
		if earlier.ID == packID {
			maps.Copy(answers, earlier.InterviewAnswers)
		}
	}
	maps.DeleteFunc(answers, func(_ string, a bundle.Answer) bool { return a.Source != sourceUser })
	return answers
}

func (e *engine) askPlan() {
	p := e.run.Proposal
	engaged, err := e.engage(p, e.run.Packs, e.run.NoPacks)
	e.try(err)
	answers := map[string]map[string]bundle.Answer{}
	for _, entry := range engaged {
		answers[entry.ID] = entry.InterviewAnswers
	}
	e.show("Phase B: pack discovery")
	packs := e.packs()
	for _, available := range packs {
		state := "engaged"
		if _, on := answers[available.ID]; !on {
			state = "not engaged"
		}
		e.show("  - %s (%s) -- %s", available.ID, e.packStanding(available, state == "engaged"), state)
	}
	for _, entry := range engaged {
		for i, q := range packs.Get(entry.ID).Questions {
			if given := entry.InterviewAnswers[q.Key]; given.Source != "default" {
				e.show("  [%s/Q%d.%s] %s (from %s)", entry.ID, i+1, q.Key, words.Clip(answerText(given.Answer), 140), given.Source)
			}
		}
	}
	if len(p.Questions) > 0 {
		e.show("")
		e.show("Questions. `y` takes the defaults; to change one, reply e.g. `1=your answer; y`.")
	}
	for i, q := range p.Questions {
		if current, on := answers[q.Pack][q.Key]; on {
			e.show("  %d. %s (%sdefault: %s)", i+1, q.Ask, optionsOf(packs.Get(q.Pack), q.Key), answerText(current.Answer))
		}
	}
	e.show("")
	e.show("Top call sites by impact:")
	const top = 3
	ranking := filter(p.Ranking, func(r rank) bool { return e.b.Site(r.ID) != nil && !e.b.Site(r.ID).Skipped })
	for i, ranked := range ranking[:min(top, len(ranking))] {
		e.show("  %d. %s — %s", i+1, ranked.ID, ranked.Reason)
	}
	if len(ranking) > top {
		e.show("  then %s", choices(project(ranking[top:], rankID)))
		e.show("To leave some out, reply `skip <id>` or `only <id>, <id>`.")
	}
	e.show(`I'll process them in this order; proceed? (y / "start with <id>" / "reorder")`)
}

func optionsOf(p *pack.Pack, key string) string {
	for _, known := range p.Questions {
		if known.Key == key && len(known.Options) > 0 {
			return strings.Join(known.Options, " / ") + "; "
		}
	}
	return ""
}

func rankID(r rank) string { return r.ID }

func (e *engine) packStanding(available *pack.Pack, engaged bool) string {
	switch {
	case slices.Contains(e.run.Packs, available.ID), slices.Contains(e.run.NoPacks, available.ID):
		return "explicit"
	case available.AppliesWhen.Always:
		return "always-on"
	}
	for _, proposed := range e.run.Proposal.Packs {
		if proposed.ID == available.ID && proposed.Recommended {
			return "auto: " + proposed.Reason
		}
	}
	if engaged {
		return "chosen earlier, or needed by another"
	}
	return "opt-in: reply `pack " + available.ID + "`"
}

// answerText puts an answer of any shape into words.
func answerText(value any) string {
	var parts []string
	switch typed := value.(type) {
	case nil:
	case []any:
		parts = project(typed, answerText)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			parts = append(parts, key+": "+answerText(typed[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

func (e *engine) readPlan(s answer.Statement) (func(), error) {
	p := e.run.Proposal
	switch s.Verb {
	case answer.Yes, answer.No:
		return nothing, nil
	case answer.StartWith, answer.Reorder:
		return e.readOrder(s, func(ids []string) { e.unskip(ids); p.putFirst(ids) })
	case answer.Skip:
		if len(s.Refs) > 0 {
			return e.readSkip(s)
		}
	case answer.Only:
		return e.readOnly(s)
	case answer.Question:
		if s.Number > len(p.Questions) {
			return nil, fmt.Errorf("there is no question %d", s.Number)
		}
		return func() { p.Questions[s.Number-1].Reply = s.Text }, nil
	case answer.Pack, answer.NoPack:
		choose := func() (add, remove []string) {
			others := func(id string) bool { return !slices.Contains(s.Refs, id) }
			add, remove = filter(e.run.Packs, others), filter(e.run.NoPacks, others)
			if s.Verb == answer.Pack {
				return append(add, s.Refs...), remove
			}
			return add, append(remove, s.Refs...)
		}
		add, remove := choose()
		_, err := e.engage(p, add, remove)
		return func() { e.run.Packs, e.run.NoPacks = choose() }, err
	}
	return nil, notHere(s)
}

func (p *proposal) putFirst(ids []string) {
	place := func(r rank) int {
		if at := slices.Index(ids, r.ID); at >= 0 {
			return at
		}
		return len(ids)
	}
	slices.SortStableFunc(p.Ranking, func(a, b rank) int { return place(a) - place(b) })
}

func (e *engine) settlePlan(reply answer.Reply) (pause bool) {
	if pauses(e, reply) {
		return true
	}
	if reply.Has(answer.Yes, answer.StartWith, answer.Reorder) {
		e.acceptPlan()
	}
	return false
}

func (e *engine) acceptPlan() {
	p := e.run.Proposal
	engaged, err := e.engage(p, e.run.Packs, e.run.NoPacks)
	if e.try(err); err != nil {
		return
	}
	replaceAll(e, e.b.Packs, project(engaged, func(entry bundle.Pack) *bundle.Pack { return &entry }), func(entry *bundle.Pack) (string, *bundle.Origin) {
		return entry.ID, &entry.Origin
	})
	e.b.Priorities.CallSiteIDs, e.b.Priorities.Rationale = project(p.Ranking, rankID), ""
	for _, ranked := range p.Ranking {
		e.b.Priorities.Rationale += words.Line(ranked.ID+": "+ranked.Reason) + "\n"
	}
	e.try(e.tx.Put(e.b.Priorities))
	e.completeStep(stepTriage, bundle.PacksFile, bundle.PrioritiesFile)
	e.run.Proposal = nil
	e.reload()
	e.forgetDisengagedPacks()
	e.addReadyMade()
	e.approve(1)
}

// forgetDisengagedPacks takes the tags of packs that are no longer engaged off the records, and their ready-made checks away.
func (e *engine) forgetDisengagedPacks() {
	disengaged := func(id string) bool { return !e.b.Engaged(id) }
	for _, failure := range e.b.FailureModes {
		switch {
		case !slices.ContainsFunc(failure.PackIDs, disengaged):
		case failure.ReadyMade && e.mayRemove(failure, false):
			e.removeWithGrader(failure)
		default:
			e.try(e.tx.Revise(failure, func() { failure.PackIDs = filter(failure.PackIDs, e.b.Engaged) }))
		}
	}
	e.reload()
	for _, grader := range e.b.Graders {
		if slices.ContainsFunc(grader.PackIDs, disengaged) {
			e.try(e.tx.Revise(grader, func() { grader.PackIDs = filter(grader.PackIDs, e.b.Engaged) }))
		}
	}
	e.reload()
}
