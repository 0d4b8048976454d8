package machine

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/audit"
	"evals/pkg/suite/bundle"
)

// auditFindings says, by site or chain, what a fix agent should look at. Each gets one fix in a run.
func (e *engine) auditFindings() map[string][]string {
	findings := map[string][]string{}
	if e.run.Mode != modeSweep {
		return findings
	}
	for _, item := range audit.Run(e.b, len(e.waiting()) > 0) {
		owners, advice := e.explain(item)
		for _, owner := range owners {
			site := e.b.Site(owner)
			analysed := site != nil && e.analysed(site) || e.b.Chain(owner) != nil && e.run.WrapUp && !e.chainsDue()
			if analysed && !item.Excused && !e.run.Audited[owner] && !e.finished(stepWrapUp) {
				findings[owner] = append(findings[owner], advice)
			}
		}
	}
	return findings
}

// explain says whose an audit item is, and what to do about it. Some are nobody's, and are only reported.
func (e *engine) explain(item audit.Item) (owners []string, advice string) {
	switch {
	case item.Need > 0:
		return []string{item.Target}, fmt.Sprintf("%s: it has %d, and %d are expected.", item.Kind, item.Have, item.Need)
	case item.Invariant != "":
		return []string{item.Target}, "Nothing guards the invariant " + item.Invariant + " here, and no failure mode of layer B or C covers it."
	case item.Kind == audit.ChainWithoutEvidence:
		return []string{item.Target}, "The chain cites no line at which data is passed on. Give one in chain_evidence."
	case len(item.Sites) > 0:
		return item.Sites, "Every site has a failure mode called " + item.Target + ". Replace it with what goes wrong at this one."
	case item.HighTotal > 0 && e.run.WrapUp:
		return project(filter(e.b.Sites, e.mostlyMechanical), siteID),
			"Most high-severity failures here are mechanical. Look again for serious ones in layers B and C, and at whether the severities are right."
	case e.b.FailureMode(item.Target) != nil && !e.edited(e.b.FailureMode(item.Target)):
		return []string{e.b.FailureMode(item.Target).Owner()}, fmt.Sprintf("%s: %s %s. Replace it with a corrected entry.", item.Kind, item.Target, item.PackID)
	}
	return nil, ""
}

func (e *engine) mostlyMechanical(site *bundle.Site) bool {
	high := e.foundHigh(site.ID)
	return 2*len(filter(high, func(f *bundle.FailureMode) bool { return f.Layer == "A" })) > len(high)
}

func (e *engine) briefFix(t task, out *briefing) {
	out.prompt(kindFix)
	out.prompt("failure_modes")
	out.facts("The user asks to add", e.run.Requests[t.Owner])
	out.facts("The audit found", e.auditFindings()[t.Owner])
	out.product()
	out.invariants(t.Owner)
	out.owner(t.Owner)
	out.facts("Its failure modes", project(e.b.FailureModesOf(t.Owner), failureInBrief))
}

func (e *engine) submitFix(t task, d *draft) {
	var handed struct {
		Remove   []string `yaml:"remove"`
		Note     string   `yaml:"coverage_note"`
		Evidence []string `yaml:"chain_evidence"`
	}
	d.decode(kindFix, d.root, &handed)
	site, chain, sites := e.b.Site(t.Owner), e.b.Chain(t.Owner), e.sitesOf(t.Owner)
	requested := len(e.run.Requests[t.Owner]) > 0
	failures := d.failures(d.root, t.Owner, sites...)
	for _, failure := range failures {
		if e.b.Dimension(failure.ID) != nil {
			d.fail(at(d.root, "failure_modes"), "duplicate", "%s is the name of a quality dimension; choose another", failure.Name)
		}
	}
	if requested && len(failures) == 0 {
		d.fail(d.root, "request", "the user asked for a failure mode; give it under failure_modes")
	}
	d.oneOf(yamldoc.Get(d.root, "remove"), "one of its failure modes", project(e.b.FailureModesOf(t.Owner), failureName))
	d.evidence(items(d.root, "chain_evidence"), sites...)
	if d.failed() {
		return
	}
	if requested {
		for _, failure := range failures {
			if e.wasRemoved(failure.ID) {
				delete(e.lock.Authored, failure.ID) // they have changed their mind
			}
		}
	}
	c := e.planChange(t.Owner, failures, false, func(f *bundle.FailureMode) bool { return slices.Contains(handed.Remove, f.Name) })
	if site != nil {
		d.requireCoverage(d.root, bundle.SiteShortfalls(site.Shape, c.result), site.CoverageNote+handed.Note)
	} else {
		d.requireCoverage(d.root, bundle.ChainShortfalls(c.result), chain.CoverageNote+handed.Note)
	}
	if d.failed() {
		return
	}

	e.applyChange(c)
	if requested {
		e.adoptAsUsers(c.put)
	}
	if chain != nil && len(handed.Evidence) > 0 {
		e.try(e.tx.Revise(chain, func() { chain.Rationale = withEvidence(chain.Rationale, handed.Evidence) }))
	}
	if note := strings.TrimSpace(handed.Note); note != "" {
		e.addCoverageNote(t.Owner, note)
	}
	delete(e.run.Requests, t.Owner)
	e.run.Audited[t.Owner] = true
}

// adoptAsUsers makes failure modes that the user asked for theirs: graded now, and kept by later runs.
func (e *engine) adoptAsUsers(failures []*bundle.FailureMode) {
	for _, failure := range failures {
		delete(e.lock.Authored, failure.ID)
		failure.GraderDeferred = false
		e.try(e.tx.Put(failure))
	}
}

// sitesOf returns the site itself, or the steps of a chain.
func (e *engine) sitesOf(owner string) []*bundle.Site {
	if chain := e.b.Chain(owner); chain != nil {
		return e.sitesNamed(chain.CallSiteIDs)
	}
	return e.sitesNamed([]string{owner})
}

func (e *engine) sitesNamed(ids []string) []*bundle.Site {
	return filter(project(ids, e.b.Site), func(s *bundle.Site) bool { return s != nil })
}
