package machine

import (
	"cmp"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func (e *engine) briefSite(t task, out *briefing) {
	out.prompt(kindSite)
	out.prompt("failure_modes")
	if isIndirect(e.b.Site(t.Owner)) {
		out.prompt("indirect")
	}
	out.packThemes()
	out.product()
	out.invariants(t.Owner)
	out.owner(t.Owner)
	_, force := e.redo(t)
	out.readyMadeChecks(t.Owner)
	out.bugsElsewhere(t.Owner)
	out.settled(t.Owner, force)
	out.facts("Dimensions from an earlier run; keep the name of each that still holds",
		project(e.b.DimensionsOf(t.Owner), func(d *bundle.Dimension) string { return d.Name + ": " + d.Description }))
}

func (b *briefing) packThemes() {
	packs := b.packs()
	for _, engaged := range b.b.Packs {
		if available := packs.Get(engaged.ID); available != nil {
			answers := map[string]string{}
			for key, given := range engaged.InterviewAnswers {
				answers[key] = answerText(given.Answer)
			}
			b.say("## Themes of the pack %s\n\n%s", engaged.ID, available.Themes(engaged.InterviewAnswers))
			b.facts("The answers for this product", answers)
		}
	}
}

func (b *briefing) bugsElsewhere(site string) {
	const most = 20
	var bugs []string
	for _, other := range filter(b.order(), func(s *bundle.Site) bool { return s.ID != site }) {
		bugs = append(bugs, project(other.ProductBugs, func(bug bundle.ProductBug) string { return words.Clip(words.Line(bug.Summary), 140) })...)
	}
	b.facts("Product bugs that other sites have reported; do not repeat them", bugs[:min(len(bugs), most)])
}

// invariants lists those that concern a site.
func (b *briefing) invariants(site string) {
	type facts struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Evidence    []string `json:"evidence"`
		Here        string   `json:"here,omitempty"`
	}
	var concerning []facts
	for _, invariant := range b.b.Invariants {
		item := facts{Name: invariant.Name, Description: invariant.Description, Evidence: invariant.Evidence}
		for _, c := range filter(b.b.Coverage, func(c *bundle.Coverage) bool { return c.Invariant == invariant.Name }) {
			if slices.Contains(c.LikelyGapIn, site) {
				item.Here = "a gap: nothing guards it"
			} else if slices.Contains(c.EnforcedIn, site) {
				item.Here = "guarded by code"
			}
		}
		if _, listed := invariant.AppliesTo.([]any); item.Here != "" || !listed {
			concerning = append(concerning, item)
		}
	}
	b.facts("Invariants", concerning)
}

func (e *engine) submitSite(t task, d *draft) {
	var handed struct {
		Site       bundle.Site         `yaml:",inline"`
		MultiTurn  bool                `yaml:"multi_turn"`
		Dimensions []*bundle.Dimension `yaml:"quality_dimensions"`
	}
	d.decode(kindSite, d.root, &handed)
	site, found := e.b.Site(t.Owner), &handed.Site
	_, force := e.redo(t)
	failures := e.planChange(site.ID, d.failures(d.root, site.ID, site), force, everyOne)
	note := e.coverageNote(site, found.CoverageNote, force)
	d.requireCoverage(d.root, bundle.SiteShortfalls(found.Shape, failures.result), note)
	if len(failures.put) == 0 && note == "" && found.Shape == bundle.ShapeEmbedding {
		note = "An embedding call in which no failure was found."
	}
	d.checkSpans(d.root)
	for _, bug := range items(d.root, "product_bugs") {
		d.evidence(items(bug, "evidence"), site)
	}
	d.checkReadyMade(site.ID)
	d.checkConstraints(failures.result)
	d.checkDimensions(found, failures.result)
	if d.failed() {
		return
	}

	if e.mustRedo(t) {
		e.acceptDrift(site)
	}
	site.Shape, site.ShapeConfidence, site.Intent = found.Shape, found.ShapeConfidence, strings.TrimSpace(found.Intent)
	site.Constraints, site.ProductBugs, site.CoverageNote, site.Skipped = found.Constraints, found.ProductBugs, note, false
	if handed.MultiTurn {
		site.DefaultGradeMode = bundle.PerConversation
	}
	if len(site.ExpectedSpans) == 0 {
		site.ExpectedSpans = e.sourced(found.ExpectedSpans)
	}
	e.try(e.tx.Put(site))
	e.try(e.tx.EnsureList(&bundle.FailureMode{CallSiteID: site.ID}))
	e.applyChange(failures)
	d.fitReadyMade(site.ID, force)
	e.storeDimensions(site.ID, handed.Dimensions, force)

	failuresFile, _ := bundle.ShardPath(bundle.FailuresDir, site.ID) // EnsureList has checked the id
	dimensionsFile, _ := bundle.ShardPath(bundle.DimensionsDir, site.ID)
	e.completeStep(stepSitePrefix+site.ID, site.File, failuresFile, dimensionsFile)
	delete(e.lock.Steps, stepChains)
	delete(e.lock.Steps, stepWrapUp)
}

// coverageNote keeps an earlier note while something that the user dropped still explains a shortfall.
func (e *engine) coverageNote(site *bundle.Site, handed string, force bool) string {
	for id := range e.lock.Authored {
		if !force && strings.HasPrefix(id, bundle.ChildID(site.ID, "")) && e.lock.Authored[id] == droppedDigest {
			return cmp.Or(strings.TrimSpace(handed), site.CoverageNote)
		}
	}
	return strings.TrimSpace(handed)
}

// checkConstraints requires a failure mode for each rule that matters, since only those get graders.
func (d *draft) checkConstraints(failures []*bundle.FailureMode) {
	names := project(failures, failureName)
	for _, handed := range items(d.root, "failure_modes") { // some may have been merged, or dropped by the user
		names = append(names, yamldoc.Scalar(yamldoc.Get(handed, "name")))
	}
	for _, constraint := range items(d.root, "constraints") {
		d.oneOf(yamldoc.Get(constraint, "broken_by"), "a failure mode of this site", unique(names))
		if len(items(constraint, "broken_by")) == 0 && !yamldoc.IsText(yamldoc.Get(constraint, "harmless")) {
			d.fail(constraint, "coverage", "nothing would catch an output that breaks this; name its failure modes in broken_by, or say in harmless why it does not matter")
		}
	}
}

func (d *draft) checkDimensions(found *bundle.Site, failures []*bundle.FailureMode) {
	dimensions := items(d.root, "quality_dimensions")
	if len(dimensions) == 0 && found.NeedsDimension() {
		d.fail(at(d.root, "shape"), "dimensions", "a site of shape %s needs at least one of quality_dimensions", found.Shape)
	}
	d.distinct(dimensions, "name")
	for _, dimension := range dimensions {
		name := yamldoc.Scalar(yamldoc.Get(dimension, "name"))
		if name == "grader" || slices.ContainsFunc(failures, func(f *bundle.FailureMode) bool { return f.Name == name }) {
			d.fail(at(dimension, "name"), "duplicate", "%s is taken by a failure mode or reserved; give the dimension another name", name)
		}
	}
}

func (e *engine) storeDimensions(site string, handed []*bundle.Dimension, force bool) {
	for _, old := range e.b.DimensionsOf(site) {
		again := slices.ContainsFunc(handed, func(d *bundle.Dimension) bool { return d.Name == old.Name })
		if !again && e.mayRemove(old, force) {
			e.removeWithGrader(old)
		}
	}
	slices.SortFunc(handed, func(a, b *bundle.Dimension) int { return cmp.Compare(a.Name, b.Name) })
	for _, dimension := range handed {
		dimension.ID, dimension.CallSiteID, dimension.Scope = bundle.ChildID(site, dimension.Name), site, bundle.ScopeSingleCall
		dimension.GraderID = bundle.GraderID(dimension.ID)
		old := e.b.Dimension(dimension.ID)
		if old != nil && !e.mayReplace(old, force) || !force && e.wasRemoved(dimension.ID) && len(e.b.DimensionsOf(site)) > 0 {
			continue
		}
		if old != nil {
			e.keepCopyIfEdited(old)
			dimension.Origin = old.Origin
		}
		e.try(e.tx.PutAuthored(dimension))
		e.deriveScore(dimension, force)
	}
}
