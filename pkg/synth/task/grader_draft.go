package task

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/lists"
	"evals/pkg/base/pattern"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
	"evals/pkg/suite/validate"
)

// What a drafted grader is held to.

// grader reads one item of the draft, and holds it to more than validate does: old bundles need no examples, but new graders do.
func (d *draft) grader(node *yaml.Node, failure *bundle.FailureMode, author string) (*bundle.Grader, error) {
	yamldoc.Delete(node, "self_tests") // older authors still write them
	grader := &bundle.Grader{}
	d.decode("grader", node, &struct{}{})
	yamldoc.Decode(authorsFields(node), grader)
	d.completeGrader(grader, failure, author)
	d.checkBody(node, grader)
	d.checkExamples(node, grader)

	// Validate the grader as it will be stored, but with the draft's own nodes, so that findings point into the draft.
	tree, err := bundle.Tree(grader)
	if err != nil {
		return nil, err
	}
	for key, value := range yamldoc.Pairs(tree) {
		if written := yamldoc.Get(node, key.Value); written != nil && key.Value != "examples" {
			*value = *written
		}
	}
	for i, example := range items(tree, "examples") {
		if written := items(node, "examples"); i < len(written) {
			for part := range yamldoc.Walk(example) {
				part.Line, part.Column = written[i].Line, written[i].Column
			}
		}
	}
	staged := *grader
	staged.Node = tree
	for _, problem := range validate.Errors(validate.Grader(&staged, d.file)) {
		if problem.Line == 0 {
			problem.Line, problem.Col = node.Line, node.Column
		}
		if !slices.ContainsFunc(d.problems, func(f finding.Finding) bool {
			return f.Line == problem.Line && f.Col == problem.Col && f.Rule == "schema"
		}) {
			d.problems = append(d.problems, problem)
		}
	}
	if !d.failed() && grader.HasCheck() {
		err = d.tryCheck(node, grader, failure)
	}
	if !d.failed() && err == nil {
		err = d.checkAgainstProbes(node, grader)
	}
	if !d.failed() && grader.HasCheck() {
		d.Show("%s: the check decides its %s as they say.", failure.Name, words.Count(len(grader.Examples), "example"))
	}
	return grader, err
}

// authorsFields leaves out any key that is not an author's to set. The schema has reported it.
func authorsFields(node *yaml.Node) *yaml.Node {
	own := yamldoc.New().Root
	for _, key := range []string{
		"kind", "scope", "applies_when", "deterministic_check", "check_when", "check", "output_schema",
		"execution_spec", "command", "agent_spec", "examples", "confidence", "rationale",
	} {
		if value := yamldoc.Get(node, key); value != nil {
			yamldoc.Append(own, yamldoc.String(key), value)
		}
	}
	return own
}

// readsOwnToolCalls matches the variable, not the field of an earlier message.
var readsOwnToolCalls = pattern.Lazy(`(^|[^.\w])tool_calls\b`)

func (d *draft) checkBody(node *yaml.Node, grader *bundle.Grader) {
	deterministic := grader.Kind == bundle.KindDeterministic
	switch {
	case grader.FailureModeID == bundle.ChildID(grader.CallSiteID, bundle.JobFailure) && (grader.Kind != bundle.KindJudge || grader.AppliesWhen+grader.CheckWhen != "" || grader.Scope == bundle.ScopeTrace):
		d.fail(node, "body", "%s judges every call: give it kind llm_judge and examples, and no applies_when, check_when or scope", bundle.JobFailure)
	case deterministic && !grader.HasCheck():
		d.fail(node, "body", "a deterministic grader needs a check or an output_schema; if code cannot decide this, use llm_judge")
	case !deterministic && (grader.HasCheck() || grader.CheckWhen != "" && grader.Kind != bundle.KindJudge):
		d.fail(at(node, "kind"), "body", "only a deterministic grader has check or output_schema, and only that or a judge check_when")
	case deterministic && grader.AppliesWhen != "":
		d.fail(at(node, "applies_when"), "body", "applies_when needs a judge; on a deterministic grader write check_when")
	case grader.Scope == bundle.ScopeTrace && readsOwnToolCalls().MatchString(grader.Check+" "+grader.CheckWhen):
		d.fail(at(node, "scope"), "scope", "scope trace grades only a conversation's last call, which seldom has tool_calls; leave scope out, and the check sees every call with its earlier messages")
	case grader.Kind == bundle.KindExecution && len(grader.Command) == 0:
		d.fail(node, "body", "an execution grader needs a command; if no command can decide this, use llm_judge")
	}
	if site := d.Site(grader.CallSiteID); site != nil && grader.Scope == bundle.ScopeTrace && site.DefaultGradeMode != bundle.PerConversation {
		d.fail(at(node, "scope"), "scope", "%s is not a multi-turn site, so its graders have scope single_call", site.ID)
	}
}

const nearMissNote = "Near miss: "

func (d *draft) checkExamples(node *yaml.Node, grader *bundle.Grader) {
	if grader.Kind == bundle.KindAgentic {
		return
	}
	count, near := map[bundle.Verdict]int{}, map[bundle.Verdict]bool{}
	written, steps := items(node, "examples"), d.sitesOf(grader.ChainID)
	for i := range grader.Examples[:min(len(written), len(grader.Examples))] {
		example := &grader.Examples[i]
		count[example.Verdict]++
		if why := yamldoc.Scalar(yamldoc.Get(written[i], "near_miss")); why != "" {
			near[example.Verdict], example.Note = true, strings.TrimSpace(nearMissNote+why+" "+example.Note)
		}
		if grader.Scope != bundle.ScopeChain {
			continue
		}
		if len(steps) > 1 && len(example.Steps) != len(steps) || len(example.Steps) == 0 {
			d.fail(written[i], "examples", "an example of this chain needs steps: one row for each of %s", words.Choices(lists.Map(steps, SiteID)))
		}
		for j := range example.Steps {
			if len(steps) > 0 {
				example.Steps[j].CallSiteID = steps[min(j, len(steps)-1)].ID
			}
		}
	}
	need := 1
	if grader.Kind == bundle.KindDeterministic {
		need = 2
	}
	for _, verdict := range []bundle.Verdict{bundle.Pass, bundle.Fail} {
		if count[verdict] < need || !near[verdict] {
			d.fail(at(node, "examples"), "examples", "needs at least %s with verdict %s, one of them with a near_miss", words.Count(need, "example"), verdict)
		}
	}
}

// tryCheck makes sure that a check which passes its examples will also hold up on stored and real rows.
func (d *draft) tryCheck(node *yaml.Node, grader *bundle.Grader, failure *bundle.FailureMode) error {
	program, err := check.Compile(grader.Check, grader.CheckWhen, grader.OutputSchema)
	if err != nil {
		return err
	}
	for i, written := range items(node, "examples") {
		if err := program.SurvivesRedaction(&grader.Examples[i].Row); err != nil {
			d.fail(written, "redaction", "%v", err)
		}
	}
	if i := slices.IndexFunc(grader.Examples, func(e bundle.Example) bool { return e.Verdict == bundle.Pass }); i >= 0 {
		if err := program.SurvivesOddReplies(&grader.Examples[i].Row); err != nil {
			d.fail(items(node, "examples")[i], "odd-replies", "%v", err)
		}
	}
	site := d.Site(failure.CallSiteID)
	if site == nil {
		return nil
	}
	rows, err := d.KnownCalls(site, grader.Scope == bundle.ScopeTrace)
	d.tryOnRealRows(node, program, failure, rows)
	return err
}
