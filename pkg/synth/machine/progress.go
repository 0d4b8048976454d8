package machine

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/page/finalize"
	"evals/pkg/page/webpage"
	"evals/pkg/suite/audit"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/validate"
	"evals/pkg/synth/conversation"
)

// closeFinishedWork records the phases and sites that the agents have finished, each with its status line.
func (e *engine) closeFinishedWork() {
	if e.run.Mode == modeSweep && !e.finished(stepDiscovery) && len(e.b.Sites) > 0 && len(e.discoveryTasks()) == 0 {
		e.closeDiscovery()
	}
	open := project(e.ownerTasks(e.run.Batch), func(t task) string { return t.Owner })
	for _, owner := range e.run.Batch {
		if !slices.Contains(open, owner) {
			e.announce(owner)
			e.run.Reviewing = append(e.run.Reviewing, owner)
			e.run.UploadDue = true
		}
	}
	e.run.Batch = open
}

func (e *engine) closeDiscovery() {
	files := project(e.b.Sites, func(s *bundle.Site) string { return s.File })
	e.completeStep(stepDiscovery, append(files, bundle.ProfileFile, bundle.InvariantsFile, bundle.MetaFile)...)

	confidence := map[string]int{}
	for _, invariant := range e.b.Invariants {
		confidence[invariant.Confidence]++
	}
	var regimes []string
	for _, context := range e.b.Profile.RegulatoryContext {
		regimes = append(regimes, context.Regime)
	}
	indirect := filter(e.b.Sites, isIndirect)
	e.show("Phase A done: domain=%s; %d invariants (%d/%d/%d high/medium/low); regulatory: [%s] | %d call sites (%d indirect: cli/http/sandbox); redaction_state=%s",
		e.b.Profile.Domain, len(e.b.Invariants), confidence[bundle.High], confidence[bundle.Medium], confidence[bundle.Low],
		strings.Join(regimes, ", "), len(e.b.Sites), len(indirect), cmp.Or(e.b.Meta.Runtime.RedactionState, "none"))
	if names := e.unplacedSpanNames(); len(names) > 0 {
		e.show("These span names match no call site: %s.", choices(names))
	}
	e.run.SpanNames = nil
}

func (e *engine) completeStep(label string, files ...string) {
	delete(e.lock.Steps, label)
	e.try(e.tx.CompleteStep(label, filter(files, e.files.Exists)...))
}

func (e *engine) announce(owner string) {
	switch e.run.Mode {
	case modeSweep:
		high := e.foundHigh(owner)
		position := slices.Index(project(filter(e.order(), func(s *bundle.Site) bool { return !s.Skipped }), siteID), owner) + 1
		e.show("Phase C site %d/%d [%s]: %d high-severity graders emitted; %d failures deferred. Viewer: %s",
			position, e.sitesWanted(), owner, len(high), len(e.deferred(owner)), e.page())
	case modeComplete:
		e.show("Phase E [%s]: every failure mode has a grader. Viewer: %s", owner, e.page())
	case modeOnly:
		e.show("Done with %s. Viewer: %s", e.run.Target, e.page())
	}
}

// page is the path of the suite's page, as short as the working directory allows.
func (e *engine) page() string {
	page := filepath.Join(e.absoluteDir(), bundle.PageFile)
	if here, err := filepath.Abs("."); err == nil {
		if near, err := filepath.Rel(here, page); err == nil && filepath.IsLocal(near) {
			page = near
		}
	}
	return filepath.ToSlash(page)
}

// refresh brings the progress, the report, the lock and the page up to date.
func (e *engine) refresh() {
	b, err := finalize.Write(e.tx, finalize.Options{})
	if e.try(err); err != nil {
		return
	}
	e.b = b
	e.try(e.tx.SaveLock()) // the page and validation read it
	e.try(webpage.Write(e.tx, e.b))
}

// wrapUp is the final pass of a run.
func (e *engine) wrapUp() *Next {
	if e.run.Mode == modeSweep && !e.finished(stepWrapUp) {
		e.closeWrapUp()
	}
	e.refresh()
	if next := e.publishing(); next != nil {
		return next
	}
	progress := e.b.Progress()
	partial := progress.DeferredFailureCount > 0 || !e.swept()
	problems := validate.Errors(validate.Bundle(e.files, e.b, partial))
	if len(problems) > 0 {
		e.show("The bundle has %s; `evals validate --bundle %s --partial` lists them all:", words.Count(len(problems), "problem"), e.EvalsDir)
		for _, problem := range problems[:min(len(problems), 10)] {
			e.show("  %v", problem)
		}
	}
	if unfinished := filter(e.b.Graders, func(g *bundle.Grader) bool { return g.ValidationError != "" }); len(unfinished) > 0 {
		e.show("These graders failed their checks three times and will not run; try each again with --only: %s",
			choices(project(unfinished, func(g *bundle.Grader) string { return g.ID })))
	}
	if items := filter(audit.Run(e.b, partial), func(item audit.Item) bool { return !item.Excused }); len(items) > 0 && e.swept() {
		e.show("The audit still has %s; `evals audit %s` lists them.", words.Count(len(items), "remark"), e.EvalsDir)
	}
	e.showSummary(progress)
	return e.done()
}

func (e *engine) closeWrapUp() {
	e.try(e.tx.EnsureList(&bundle.Chain{}))
	e.try(e.tx.EnsureList(&bundle.FailureMode{Scope: bundle.ScopeChain}))
	e.try(e.tx.EnsureList(&bundle.TaxonomyNode{}))
	delete(e.lock.Steps, stepChains)
	clear(e.run.Redo)
	e.completeStep(stepWrapUp, bundle.ChainsFile, bundle.ChainFailsFile, bundle.TaxonomyFile)
	e.run.UploadDue = true

	failures := filter(e.b.FailureModes, func(f *bundle.FailureMode) bool { return f.Scope == bundle.ScopeChain })
	deferred := filter(failures, func(f *bundle.FailureMode) bool { return f.GraderDeferred })
	methods := ""
	if len(e.b.Chains) > 0 {
		methods = " (" + strings.Join(unique(project(e.b.Chains, func(c *bundle.Chain) string { return c.DetectionMethod })), ", ") + ")"
	}
	e.show("Phase D: detected %s%s; %d chain failures (%d high → graded, %d deferred)",
		words.Count(len(e.b.Chains), "chain"), methods, len(failures), len(failures)-len(deferred), len(deferred))
	roots := filter(e.b.Taxonomy, func(n *bundle.TaxonomyNode) bool { return n.ParentID == "" })
	e.show("Phase D: %d taxonomy nodes (%d top-level + %d sub)", len(e.b.Taxonomy), len(roots), len(e.b.Taxonomy)-len(roots))
}

func (e *engine) showSummary(progress bundle.Progress) {
	more := ""
	if progress.DeferredFailureCount > 0 {
		more = " Run /evals:synthesize-graders --complete <call_site_id> to flesh out deferred failures for a site."
	}
	if e.swept() {
		e.show("Synthesis complete: %d graders emitted across %d sites; %d failures deferred.%s",
			len(e.b.Graders), progress.SitesCompleted, progress.DeferredFailureCount, more)
	} else {
		e.show("The suite has %d graders, and %d of %d sites are analysed. /evals:synthesize-graders goes on with the rest.",
			len(e.b.Graders), progress.SitesCompleted, progress.SitesTotal)
	}
	scores := len(filter(e.b.Graders, func(g *bundle.Grader) bool { return g.Kind == bundle.KindScore }))
	readyMade := len(filter(e.b.FailureModes, func(f *bundle.FailureMode) bool { return f.ReadyMade }))
	e.show("Of the graders, %d were written for this product's failure modes, %d score its quality, and %d are the packs' ready-made checks.",
		len(e.b.Graders)-scores-readyMade, scores, readyMade)
	if skipped := filter(e.order(), isSkipped); len(skipped) > 0 {
		e.show("Skipped, and left with ready-made checks alone: %s.", choices(project(skipped, siteID)))
	}
	if bugs := slices.Concat(project(e.b.Sites, func(s *bundle.Site) []bundle.ProductBug { return s.ProductBugs })...); len(bugs) > 0 {
		e.show("The analysis also found %s in the product's own code; the page lists them.", words.Count(len(bugs), "likely bug"))
	}
	if progress.DeferredFailureCount > 0 {
		e.show("While failures are deferred, give `evals validate` the flag --partial.")
	}
	if e.hasRows() {
		e.show("To grade your traces with it, run /evals:run.")
	} else {
		e.show("It has no real outputs to grade yet. `evals record -- YOUR_COMMAND` captures some from your tests or a dev server, and /evals:run grades them.")
	}
	e.show("/evals:write-cases writes inputs that provoke these failures, so that a pull request can be checked with no traces.")
	opener := map[string]string{"darwin": "open", "windows": "start"}[runtime.GOOS]
	if opener == "" {
		opener = "xdg-open"
	}
	e.show("Browse the synthesized pipeline visually: %s %s", opener, e.page())
	e.show("The viewer reads only the local files under `.tessary/` — nothing leaves your machine until you click through the CTA button.")
}

// done ends the run, and with it what the user allowed for it.
func (e *engine) done() *Next {
	e.run.Done, e.run.Stop, e.run.Batch, e.run.Reviewing, e.run.Publish = true, nil, nil, nil, notPublishing
	e.run.Created = e.run.Created && e.run.FoundNothing
	e.markTurn()
	e.tell((*conversation.Conversation).End)
	return &Next{Action: Done, Instruction: "Show the user the text above. The run is over."}
}
