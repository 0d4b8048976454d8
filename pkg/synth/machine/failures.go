package machine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dedup"
)

// Taking in failure modes, which the site, fix and chains tasks all hand in.

const (
	basisObserved     = "observed"
	basisHypothesised = "hypothesised"
	chainPrefix       = "chain::"
	consequenceLead   = " What follows: "
)

// failures checks the failure modes listed under parent, for an owner whose calls are made at sites.
func (d *draft) failures(parent *yaml.Node, owner string, sites ...*bundle.Site) []*bundle.FailureMode {
	var failures []*bundle.FailureMode
	for _, node := range items(parent, "failure_modes") {
		failure := read[bundle.FailureMode](node)
		failure.ID, failure.Description = bundle.ChildID(owner, failure.Name), describe(node)
		failure.Scope, failure.CallSiteID, failure.Basis = bundle.ScopeSingleCall, owner, basisHypothesised
		if strings.HasPrefix(owner, chainPrefix) {
			failure.Scope, failure.CallSiteID, failure.ChainID, failure.Layer = bundle.ScopeChain, "", owner, ""
		} else if failure.Layer == "" {
			d.fail(node, "schema", "%s needs a layer: A, B or C", failure.Name)
		}
		if failure.Name == "grader" {
			d.fail(at(node, "name"), "schema", "the name grader is reserved; name what goes wrong")
		}
		if d.evidence(items(node, "evidence"), sites...) {
			failure.Basis = basisObserved
		}
		d.oneOf(yamldoc.Get(node, "invariant"), "an invariant", d.invariantNames())
		d.checkTags(node, failure)
		failures = append(failures, failure)
	}
	failures, merges := dedup.Failures(failures)
	if len(merges) > 0 {
		d.show("%s said the same as another, and were merged.", words.Count(len(merges), "failure mode"))
	}
	return failures
}

// describe joins the three parts of a drafted failure mode. They are asked for apart because a
// single field tends to be filled with what is true of any product.
func describe(node *yaml.Node) string {
	sentence := func(key string) string {
		text := strings.TrimSpace(yamldoc.Scalar(yamldoc.Get(node, key)))
		if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".!?。", last) {
			text += "."
		}
		return text
	}
	return sentence("description") + consequenceLead + sentence("consequence") + " What invites it: " + sentence("likely_when")
}

// gist is what the bad output looks like, without its cause and consequence.
func gist(failure *bundle.FailureMode) string {
	text, _, _ := strings.Cut(failure.Description, consequenceLead)
	return words.Line(text)
}

// checkTags requires packs and compliance tags to be the bundle's.
func (d *draft) checkTags(node *yaml.Node, failure *bundle.FailureMode) {
	var ids, tags []string
	for _, engaged := range d.b.Packs {
		ids, tags = append(ids, engaged.ID), append(tags, engaged.ComplianceTags...)
	}
	d.oneOf(yamldoc.Get(node, "pack_ids"), "an engaged pack", ids)
	d.oneOf(yamldoc.Get(node, "compliance_tags"), "a tag of an engaged pack", unique(tags))
	failure.PackIDs, failure.ComplianceTags = unique(failure.PackIDs), unique(failure.ComplianceTags)
}

// change is what a draft does to an owner's failure modes.
type change struct {
	put    []*bundle.FailureMode
	remove []*bundle.FailureMode
	// result is the owner's failure modes afterwards.
	result []*bundle.FailureMode
	force  bool
}

// planChange merges handed failure modes with the owner's own. Those for which goes is true
// are removed unless handed in again. What people wrote, changed or removed stays that way.
func (e *engine) planChange(owner string, handed []*bundle.FailureMode, force bool, goes func(*bundle.FailureMode) bool) change {
	c := change{force: force}
	// If a whole shard was deleted, that asks for it to be written afresh; it does not drop each entry.
	afresh := !slices.ContainsFunc(e.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool { return !f.ReadyMade })
	for _, failure := range handed {
		switch old := e.b.FailureMode(failure.ID); {
		case old != nil && (old.ReadyMade || !e.mayReplace(old, force)):
			e.show("%s stays as it is.", old.ID)
		case !force && e.wasRemoved(failure.ID) && (!afresh || e.lock.Authored[failure.ID] == droppedDigest):
			e.show("%s was dropped by the user, and is left out.", failure.ID)
		default:
			c.put = append(c.put, failure)
		}
	}
	c.result = slices.Clone(c.put)
	handedIDs, putIDs := project(handed, failureID), project(c.put, failureID)
	for _, old := range e.b.FailureModesOf(owner) {
		switch {
		case slices.Contains(putIDs, old.ID):
		case !slices.Contains(handedIDs, old.ID) && !old.ReadyMade && goes(old) && e.mayRemove(old, force):
			c.remove = append(c.remove, old)
		default:
			c.result = append(c.result, old)
		}
	}
	return c
}

func everyOne(*bundle.FailureMode) bool { return true }

func (e *engine) applyChange(c change) {
	for _, failure := range c.remove {
		e.removeWithGrader(failure)
	}
	for _, failure := range c.put {
		failure.GraderDeferred = !isHigh(failure)
		if old := e.b.FailureMode(failure.ID); old != nil {
			e.keepCopyIfEdited(old)
			failure.Origin, failure.TaxonomyNodeID, failure.GraderID = old.Origin, old.TaxonomyNodeID, old.GraderID
			e.regrade(failure, c.force)
		}
		e.try(e.tx.PutAuthored(failure))
	}
}

// requireCoverage refuses a shortfall that no note explains.
func (d *draft) requireCoverage(parent *yaml.Node, shortfalls []bundle.Shortfall, note string) {
	if len(shortfalls) > 0 && strings.TrimSpace(note) == "" {
		d.fail(at(parent, "failure_modes"), "coverage", "too few failure modes (%s). Add those that can really happen here; if there are no more, say why in coverage_note",
			strings.Join(project(shortfalls, bundle.Shortfall.String), "; "))
	}
}

// settled lists an owner's failure modes that a new analysis cannot change, and those it would replace.
func (b *briefing) settled(owner string, force bool) {
	var stay, earlier []string
	for _, failure := range filter(b.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool { return !f.ReadyMade }) {
		line := failure.Name + " (" + failure.Severity + "): " + words.Clip(gist(failure), 160)
		if !b.mayRemove(failure, force) {
			stay = append(stay, line)
		} else {
			earlier = append(earlier, line)
		}
	}
	b.facts("Written or edited by people at "+owner+"; these stay", stay)
	b.facts("From an earlier run at "+owner+"; list again, under the same name, each that still holds", earlier)
	if len(earlier) > 0 {
		b.say("They are whole in %s.", b.files.Path(b.b.FailureModesOf(owner)[0].File))
	}
	var dropped []string
	for id := range b.lock.Authored {
		if name, ours := strings.CutPrefix(id, bundle.ChildID(owner, "")); ours && !force && !strings.Contains(name, ":") && b.wasRemoved(id) {
			dropped = append(dropped, name)
		}
	}
	slices.Sort(dropped)
	b.facts("The user removed these; do not bring them back under any name", dropped)
}
