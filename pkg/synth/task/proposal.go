package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
)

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
