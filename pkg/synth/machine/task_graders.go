package machine

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/authors"
	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
)

// mostTries is how many of a grader's drafts are refused. The last is kept, marked as invalid.
const mostTries = 3

func (e *engine) briefGraders(t task, out *briefing) {
	_, instructions, _ := strings.Cut(authors.Default, "\n---\n")
	if !slices.ContainsFunc(e.sitesOf(t.Owner), leavesState) {
		instructions, _, _ = strings.Cut(instructions, "## Agentic graders")
	}
	out.say("%s", instructions)
	if e.author() != defaultAuthor {
		out.say("## Author\n\nThe user has the skill %[1]s. Invoke it with the Skill tool for each failure mode, giving it the facts below, "+
			"put what it returns into the draft's form, and write `author: %[1]s` at the top of the draft. "+
			"If it cannot be invoked, or declines, write the graders yourself and leave `author` out.", e.author())
	}
	out.say("%s", check.Reference())
	out.facts("The product", e.b.Meta.ProductHint)
	out.owner(t.Owner)
	out.facts("The draft needs a grader for each of these, and for no others", project(e.ungraded(t.Owner), failureInBrief))
	var replaced []string
	for _, failure := range e.ungraded(t.Owner) {
		if old := e.b.Grader(bundle.GraderID(failure.ID)); old != nil {
			replaced = append(replaced, e.files.Path(old.File))
		}
	}
	out.facts("The graders that yours will replace; read them, and keep what is still right", replaced)
}

// leavesState reports whether a site may change something that an agentic grader could inspect.
func leavesState(site *bundle.Site) bool {
	return strings.HasSuffix(site.Invocation, "_agent") || site.Shape == "agent_step" || site.Shape == "tool_call"
}

// submitGraders takes each grader on its own: the sound ones are stored even when others are refused.
func (e *engine) submitGraders(t task, d *draft) {
	var handed struct {
		Author string `yaml:"author"`
	}
	d.decode(kindGraders, d.root, &handed)
	d.oneOf(yamldoc.Get(d.root, "author"), "an author of this run", unique([]string{defaultAuthor, e.author()}))
	d.distinct(items(d.root, "graders"), "failure_mode")
	if d.failed() {
		return
	}
	wanted := e.ungraded(t.Owner)
	for _, node := range items(d.root, "graders") {
		name := yamldoc.Get(node, "failure_mode")
		position := slices.IndexFunc(wanted, func(f *bundle.FailureMode) bool { return f.Name == name.Value })
		switch {
		case position >= 0:
			d.takeGrader(node, wanted[position], cmp.Or(handed.Author, defaultAuthor))
			wanted = slices.Delete(wanted, position, position+1)
		case !slices.ContainsFunc(e.b.FailureModesOf(t.Owner), func(f *bundle.FailureMode) bool { return f.Name == name.Value }):
			d.fail(name, "reference", "%s has no failure mode %s", t.Owner, yamldoc.Describe(name))
		}
	}
	for _, failure := range wanted {
		d.fail(at(d.root, "graders"), "missing", "%s has no grader yet", failure.Name)
	}
}

func (d *draft) takeGrader(node *yaml.Node, failure *bundle.FailureMode, author string) {
	id := bundle.GraderID(failure.ID)
	force := d.run.Regrade[id]
	if old := d.b.Grader(id); old != nil && !d.mayOverwrite(old, force) { // edited while the agent was at work
		delete(d.run.Regrade, id)
		return
	}
	one := &draft{engine: d.engine, file: d.file}
	grader := one.grader(node, failure, author)
	if one.failed() {
		if d.run.Tries[id]++; d.run.Tries[id] < mostTries {
			d.problems = append(d.problems, one.problems...)
			return
		}
		if old := d.b.Grader(id); old != nil && old.ValidationError == "" {
			d.show("%s was refused %d times, so the grader it had stays.", failure.Name, mostTries)
			delete(d.run.Regrade, id)
			return
		}
		grader.ValidationError = strings.Join(project(one.problems, func(f finding.Finding) string { return f.Message }), "; ")
		d.show("%s was refused %d times. It is kept with _validation_error for a person to look at; leave it.", failure.Name, mostTries)
	}
	d.storeGrader(grader, force)
	failure.GraderID, failure.GraderDeferred = id, false
	d.try(d.tx.Put(failure))
}
