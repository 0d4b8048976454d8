package improve

import (
	"math/rand/v2"
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/grade/run"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
	"evals/pkg/synth/task"
)

// goal is what is to get better: one grader, or else all the pass-or-fail graders of Owner, or else those of the suite.
type goal struct {
	Owner  string `json:"owner"`
	Grader string `json:"grader"`
}

func findGoal(b *bundle.Bundle, name string) (goal, error) {
	if name == "" || b.Site(name) != nil || b.Chain(name) != nil {
		return goal{Owner: name}, nil
	}
	found := lists.Filter(b.Graders, func(g *bundle.Grader) bool {
		subject := bundle.SubjectID(g.ID)
		return g.Disabled == "" && (run.Matches([]string{name}, g.ID, subject, g.Name) || subject == bundle.ChildID(g.Owner(), name))
	})
	switch len(found) {
	case 0:
		return goal{}, task.InputErrorf("%q is no grader, call site or chain. The sites and chains are %s", name, words.Choices(cases.Owners(b)))
	case 1:
		return goal{found[0].Owner(), found[0].ID}, nil
	}
	return goal{}, task.InputErrorf("%q could be any of %s; name one", name, words.Choices(lists.Map(found, func(g *bundle.Grader) string { return bundle.SubjectID(g.ID) })))
}

func (g goal) String() string {
	switch {
	case g.Grader != "":
		return bundle.SubjectID(g.Grader)
	case g.Owner != "":
		return g.Owner
	}
	return "the site that fails most"
}

func (g goal) has(grader *bundle.Grader) bool {
	if g.Grader != "" {
		return grader.ID == g.Grader
	}
	return grader.Disabled == "" && grader.Kind != bundle.KindScore && (g.Owner == "" || grader.Owner() == g.Owner)
}

// cases gives the ids of those that reach the goal's site, also by way of a chain.
func (g goal) cases(b *bundle.Bundle, all []*cases.Case) []string {
	return lists.Map(lists.Filter(all, func(c *cases.Case) bool {
		chain := b.Chain(c.Owner)
		return g.Owner == "" || c.Owner == g.Owner || chain != nil && slices.Contains(chain.CallSiteIDs, g.Owner)
	}), (*cases.Case).ID)
}

// split deals the cases at random, three in five to the held-out part. Those that always fail, sometimes fail and
// never fail are dealt in turn, so that both parts get their share of each.
func split(ids []string, r *reading) (practice, heldOut []string) {
	ids = slices.Clone(ids)
	rand.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	rank := func(id string) int {
		switch {
		case r.Cases[id].Steady:
			return 0
		case r.Cases[id].Shortfall > 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(ids, func(a, b string) int { return rank(a) - rank(b) })
	for i, id := range ids {
		if i%5%2 == 0 {
			heldOut = append(heldOut, id)
		} else {
			practice = append(practice, id)
		}
	}
	slices.Sort(practice)
	slices.Sort(heldOut)
	return practice, heldOut
}
