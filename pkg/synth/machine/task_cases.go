package machine

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

// casesTask is no part of a run: it is never due, and is open for whatever has been analysed.
// Its site or chain stays in its Kind, because the end of a task with an Owner leads on to that owner's next.
func (e *engine) casesTask(name string) (task, error) {
	t := task{Kind: name}
	if owner, owners := casesOwner(t), cases.Owners(e.b); !slices.Contains(owners, owner) {
		return task{}, inputErrorf("%q is not an analysed call site or a chain. Cases can be written for: %s. /evals:synthesize-graders analyses more", owner, choices(owners))
	}
	return t, nil
}

func casesOwner(t task) string { return strings.TrimPrefix(t.Kind, kindCases+":") }

func (e *engine) loadCases() *cases.Set {
	set, err := cases.Load(e.files, e.b)
	if err != nil {
		e.try(InputError{err})
	}
	return set
}

func (e *engine) briefCases(t task, out *briefing) {
	owner, set := casesOwner(t), e.loadCases()
	if set == nil {
		return
	}
	type gradedFacts struct {
		failureFacts
		AppliesWhen string `json:"applies_when,omitempty"`
	}
	type caseFacts struct {
		cases.Case
		Author string `json:"author"`
	}
	out.prompt(kindCases)
	out.product()
	out.owner(owner)
	var graded []gradedFacts
	names := cases.Graded(e.b, owner)
	for _, f := range filter(e.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool { return slices.Contains(names, f.Name) }) {
		g := e.b.Grader(bundle.GraderID(f.ID))
		graded = append(graded, gradedFacts{failureInBrief(f), strings.TrimSpace(g.AppliesWhen + " " + g.CheckWhen)})
	}
	out.facts("Graded failure modes", graded)
	formats := map[string]string{}
	for _, id := range cases.Owners(e.b) {
		if format := set.InputFormat(id); format != "" {
			formats[id] = words.Clip(format, 600)
		}
	}
	out.facts("Input formats in use, by site or chain", formats)
	out.facts("Its cases so far", project(set.Of(owner), func(c *cases.Case) caseFacts {
		return caseFacts{cases.Case{Name: c.Name, Provokes: c.Provokes, Input: c.Input, Turns: c.Turns}, c.Author()}
	}))
}

func (e *engine) submitCases(t task, d *draft) {
	var handed struct {
		InputFormat   string            `yaml:"input_format"`
		Remove        []string          `yaml:"remove"`
		CannotProvoke map[string]string `yaml:"cannot_provoke"`
	}
	d.decode(kindCases, d.root, &handed)
	owner, set := casesOwner(t), e.loadCases()
	if set == nil {
		return
	}
	existing := set.Of(owner)
	d.oneOf(yamldoc.Get(d.root, "remove"), "one of its cases", project(existing, caseName))
	d.distinct(items(d.root, "cases"), "name")
	named := project(items(d.root, "cases"), func(node *yaml.Node) string { return yamldoc.Scalar(yamldoc.Get(node, "name")) })
	result := filter(existing, func(c *cases.Case) bool {
		return !c.Replaceable() || !slices.Contains(named, c.Name) && !slices.Contains(handed.Remove, c.Name)
	})
	var written []*cases.Case
	for _, node := range items(d.root, "cases") {
		c := d.newCase(owner, node, result)
		if written = append(written, c); !slices.Contains(project(result, caseName), c.Name) {
			result = append(result, c)
		}
	}
	d.requireCases(owner, result, handed.CannotProvoke)
	if d.failed() {
		return
	}

	file, kept, err := set.Merge(e.tx, owner, strings.TrimSpace(handed.InputFormat), written, handed.Remove)
	e.try(err)
	e.show("%s has %s, in %s.", owner, words.Count(len(result), "case"), file)
	if len(kept) > 0 {
		e.show("Left as they were, since people wrote or edited them: %s.", choices(kept))
	}
	for _, name := range slices.Sorted(maps.Keys(handed.CannotProvoke)) {
		e.show("No case for %s: %s", name, handed.CannotProvoke[name])
	}
}

func caseName(c *cases.Case) string { return c.Name }

func (d *draft) newCase(owner string, node *yaml.Node, others []*cases.Case) *cases.Case {
	c, problems := cases.Read(d.file, owner, node)
	d.problems = append(d.problems, problems...)
	d.oneOf(yamldoc.Get(node, "provokes"), "one of its failure modes", append(project(d.b.FailureModesOf(owner), failureName), cases.Ordinary))
	if i := slices.IndexFunc(others, c.SameInput); i >= 0 && others[i].Name != c.Name && len(problems) == 0 {
		d.fail(node, "duplicate", "this is the input of %s again; every grader sees every case, so vary it or leave it out", others[i].Name)
	}
	return c
}

// requireCases wants an ordinary case, and a case or an excuse for each graded failure mode.
func (d *draft) requireCases(owner string, all []*cases.Case, excused map[string]string) {
	for key := range yamldoc.Pairs(yamldoc.Get(d.root, "cannot_provoke")) {
		d.oneOf(key, "one of its failure modes", project(d.b.FailureModesOf(owner), failureName))
	}
	if missing := filter(cases.Unprovoked(d.b, owner, all), func(name string) bool { return excused[name] == "" }); len(missing) > 0 {
		d.fail(at(d.root, "cases"), "coverage", "no case provokes %s; write one, or give the reason under cannot_provoke", choices(missing))
	}
	if !slices.ContainsFunc(all, func(c *cases.Case) bool { return c.Provokes == cases.Ordinary }) {
		d.fail(at(d.root, "cases"), "coverage", "no case has provokes: %s; write some everyday inputs too", cases.Ordinary)
	}
}
