package machine

import (
	"slices"

	"evals/pkg/suite/bundle"
)

// Labels of the lock's completed steps.
const (
	stepDiscovery  = "A"
	stepTriage     = "B"
	stepSitePrefix = "C-fm-"
	stepChains     = "D-chains"
	stepWrapUp     = "D"
)

// due returns the tasks that may be worked on now. It only reads.
func (e *engine) due() []task {
	switch {
	case e.run.Stop != nil || e.run.Done || e.run.ScanDue:
		return nil
	case e.run.Mode != modeSweep:
		return e.ownerTasks(slices.Concat(e.run.Batch, e.run.Reviewing))
	}
	if tasks := e.discoveryTasks(); len(tasks) > 0 || len(e.b.Sites) == 0 || e.run.Proposal != nil {
		return tasks
	}
	if !e.planned() {
		return []task{{Kind: kindTriage}}
	}
	if tasks := e.ownerTasks(e.owners()); len(tasks) > 0 || !e.run.WrapUp {
		return tasks
	}
	if e.chainsDue() {
		return []task{{Kind: kindChains}}
	}
	if len(e.unplaced()) > 0 {
		return []task{{Kind: kindTaxonomy}}
	}
	return nil
}

func (e *engine) discoveryTasks() []task {
	var tasks []task
	// Where not even the scan saw a call, the product is described only once an agent has found one.
	if profile := (task{Kind: kindProfile}); len(e.b.Sites) > 0 && (e.b.Profile == nil || e.mustRedo(profile)) {
		tasks = append(tasks, profile)
	}
	unconfirmed := slices.ContainsFunc(e.b.Sites, isProvisional)
	if discover := (task{Kind: kindDiscover}); unconfirmed || e.mustRedo(discover) || len(e.b.Sites) == 0 && !e.run.FoundNothing {
		tasks = append(tasks, discover)
	}
	return tasks
}

func (e *engine) planned() bool {
	return len(e.b.Priorities.CallSiteIDs) > 0 && !e.mustRedo(task{Kind: kindTriage})
}

// ownerTasks returns the next task of each site or chain that has one.
func (e *engine) ownerTasks(owners []string) []task {
	var tasks []task
	findings := e.auditFindings()
	for _, owner := range unique(owners) {
		site := e.b.Site(owner)
		switch {
		case e.run.Mode == modeSweep && site != nil && !e.analysed(site):
			if slices.Contains(e.run.Batch, owner) {
				tasks = append(tasks, task{kindSite, owner})
			}
		case len(e.run.Requests[owner]) > 0 || len(findings[owner]) > 0:
			tasks = append(tasks, task{kindFix, owner})
		case len(e.ungraded(owner)) > 0:
			tasks = append(tasks, task{kindGraders, owner})
		}
	}
	return tasks
}

// analysed reports whether this run has nothing more to look for at the site.
func (e *engine) analysed(site *bundle.Site) bool {
	return e.hasAnalysis(site) && !e.mustRedo(task{kindSite, site.ID})
}

func (e *engine) hasAnalysis(site *bundle.Site) bool {
	found := slices.ContainsFunc(e.b.FailureModesOf(site.ID), func(f *bundle.FailureMode) bool { return !f.ReadyMade })
	return site.Analysed() && (found || site.CoverageNote != "") && (len(e.b.DimensionsOf(site.ID)) > 0 || !site.NeedsDimension())
}

// ungraded returns the owner's failure modes that are waiting for a grader.
func (e *engine) ungraded(owner string) []*bundle.FailureMode {
	return filter(e.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool {
		id := bundle.GraderID(f.ID)
		if _, again := e.run.Regrade[id]; again {
			return true
		}
		onlyAnother := e.run.Mode == modeOnly && e.run.Target != owner && e.run.Target != id
		return !onlyAnother && !f.GraderDeferred && !e.hasGrader(id)
	})
}

// hasGrader also counts a file in the grader's place that a person has left with some other id.
func (e *engine) hasGrader(id string) bool {
	if e.b.Grader(id) != nil {
		return true
	}
	file, err := bundle.GraderPath(id)
	return err != nil || e.files.Exists(file)
}

// order returns the sites by priority. Those that the list does not name come last.
func (e *engine) order() []*bundle.Site {
	return e.sitesNamed(unique(slices.Concat(e.b.Priorities.CallSiteIDs, e.siteIDs())))
}

func (e *engine) siteIDs() []string { return project(e.b.Sites, siteID) }

func isIndirect(s *bundle.Site) bool { return s.Invocation != "" && s.Invocation != "sdk" }

func isSkipped(s *bundle.Site) bool { return s.Skipped }

func siteID(s *bundle.Site) string { return s.ID }

func (e *engine) chainIDs() []string {
	return project(e.b.Chains, func(c *bundle.Chain) string { return c.ID })
}

func (e *engine) owners() []string { return append(project(e.order(), siteID), e.chainIDs()...) }

// waiting returns what the user has yet to agree to, in order: sites to analyse or, under --complete, to deepen.
func (e *engine) waiting() []string {
	switch {
	case e.run.Mode == modeSweep:
		return project(filter(e.order(), func(s *bundle.Site) bool { return !s.Skipped && !e.analysed(s) }), siteID)
	case e.run.Mode == modeComplete && e.run.Target == targetAll:
		return filter(e.owners(), func(owner string) bool { return len(e.deferred(owner)) > 0 })
	}
	return nil
}

func (e *engine) deferred(owner string) []*bundle.FailureMode {
	return filter(e.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool { return f.GraderDeferred })
}

func isHigh(f *bundle.FailureMode) bool { return f.Severity == bundle.High }

// foundHigh returns the owner's high-severity failure modes, apart from those that every site gets from its packs.
func (e *engine) foundHigh(owner string) []*bundle.FailureMode {
	return filter(e.b.FailureModesOf(owner), func(f *bundle.FailureMode) bool { return isHigh(f) && !f.ReadyMade })
}

func (e *engine) sitesDone() int { return len(filter(e.b.Sites, e.analysed)) }

func (e *engine) sitesWanted() int {
	return len(filter(e.b.Sites, func(s *bundle.Site) bool { return !s.Skipped }))
}

func (e *engine) finished(label string) bool {
	_, found := e.lock.Steps[label]
	return found
}

func (e *engine) chainsDue() bool {
	return len(e.b.Sites) >= 2 && !e.finished(stepChains) && !e.finished(stepWrapUp)
}

// unplaced returns the failure modes that have no node in the taxonomy.
func (e *engine) unplaced() []*bundle.FailureMode {
	nodes := map[string]bool{}
	for _, node := range e.b.Taxonomy {
		nodes[node.ID] = true
	}
	return filter(e.b.FailureModes, func(f *bundle.FailureMode) bool { return !nodes[f.TaxonomyNodeID] })
}

// swept reports whether phases A to D have nothing left to do.
func (e *engine) swept() bool {
	pending := slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool {
		return s.Provisional || !s.Skipped && (!e.analysed(s) || !e.b.SiteComplete(s))
	})
	pending = pending || slices.ContainsFunc(e.chainIDs(), func(id string) bool { return len(e.ungraded(id)) > 0 })
	return len(e.b.Sites) > 0 && !pending && len(e.run.Redo) == 0 && e.finished(stepWrapUp)
}
