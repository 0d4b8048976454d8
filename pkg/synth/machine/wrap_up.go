package machine

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/suite/audit"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dataset"
	"evals/pkg/suite/validate"
	"evals/pkg/synth/host"
	"evals/pkg/synth/task"
)

// wrapUp is the final pass of a run.
func (m *machine) wrapUp() (*Next, error) {
	if err := m.change(m.closeWrapUp); err != nil {
		return nil, err
	}
	if err := m.refresh(); err != nil {
		return nil, err
	}
	if next := m.publishing(); next != nil {
		return next, nil
	}
	progress := m.Progress()
	partial := progress.DeferredFailureCount > 0 || !m.swept()
	problems := validate.Errors(validate.Bundle(m.Files, m.Bundle, partial))
	if len(problems) > 0 {
		command := "evals validate --bundle " + m.EvalsDir
		if partial {
			command += " --partial"
		}
		m.show("The bundle has %s; `%s` lists them all:", words.Count(len(problems), "problem"), command)
		for _, problem := range problems[:min(len(problems), 10)] {
			m.show("  %v", problem)
		}
	}
	if unfinished := lists.Filter(m.Graders, func(g *bundle.Grader) bool { return g.ValidationError != "" }); len(unfinished) > 0 {
		m.show("These graders failed their checks three times and will not run; try each again with --only: %s",
			words.Choices(lists.Map(unfinished, func(g *bundle.Grader) string { return g.ID })))
	}
	if items := lists.Filter(audit.Run(m.Bundle, partial), func(item audit.Item) bool { return !item.Excused }); len(items) > 0 && m.swept() {
		m.show("The audit still has %s; `evals audit %s` lists them.", words.Count(len(items), "remark"), m.EvalsDir)
	}
	if m.run.Mode == task.ModeUpdate {
		if err := m.showUpdate(); err != nil {
			return nil, err
		}
	}
	if err := m.showFigures(); err != nil {
		return nil, err
	}
	if m.run.Mode != task.ModeUpdate {
		m.showSummary(progress)
	}
	return m.done(), nil
}

// closeWrapUp records phase D, and shows its status lines.
func (m *machine) closeWrapUp(c *task.Changes) {
	if m.run.Mode != task.ModeSweep || m.Finished(task.StepWrapUp) {
		return
	}
	c.EnsureList(&bundle.Chain{})
	c.EnsureList(&bundle.FailureMode{Scope: bundle.ScopeChain})
	c.EnsureList(&bundle.TaxonomyNode{})
	c.ReopenStep(task.StepChains)
	clear(m.run.Redo)
	c.CompleteStep(task.StepWrapUp, bundle.ChainsFile, bundle.ChainFailsFile, bundle.TaxonomyFile)
	m.run.UploadDue = true

	failures := lists.Filter(m.FailureModes, func(f *bundle.FailureMode) bool { return f.Scope == bundle.ScopeChain })
	deferred := lists.Filter(failures, func(f *bundle.FailureMode) bool { return f.GraderDeferred })
	methods := ""
	if len(m.Chains) > 0 {
		methods = " (" + strings.Join(lists.Unique(lists.Map(m.Chains, func(c *bundle.Chain) string { return c.DetectionMethod })), ", ") + ")"
	}
	m.show("Phase D: detected %s%s; %d chain failures (%d high → graded, %d deferred)",
		words.Count(len(m.Chains), "chain"), methods, len(failures), len(failures)-len(deferred), len(deferred))
	nodes := bundle.Own(m.Taxonomy)
	roots := lists.Filter(nodes, func(n *bundle.TaxonomyNode) bool { return n.ParentID == "" })
	m.show("Phase D: %d taxonomy nodes (%d top-level + %d sub)", len(nodes), len(roots), len(nodes)-len(roots))
}

func (m *machine) showSummary(progress bundle.Progress) {
	m.showSeen(m.SiteIDs())
	more := ""
	if progress.DeferredFailureCount > 0 {
		more = " Run /evals:synthesize-graders --complete <call_site_id> to flesh out deferred failures for a site."
	}
	if m.swept() {
		m.show("Synthesis complete: %d graders emitted across %d sites; %d failures deferred.%s",
			len(m.Graders), progress.SitesCompleted, progress.DeferredFailureCount, more)
	} else {
		m.show("The suite has %d graders, and %d of %d sites are analysed. /evals:synthesize-graders goes on with the rest.",
			len(m.Graders), progress.SitesCompleted, progress.SitesTotal)
	}
	scores := len(lists.Filter(m.Graders, func(g *bundle.Grader) bool { return g.Kind == bundle.KindScore }))
	readyMade := len(lists.Filter(m.FailureModes, func(f *bundle.FailureMode) bool { return f.ReadyMade && !f.IsJob() }))
	m.show("Of the graders, %d were written for this product's failure modes, %d score its quality, and %d are the packs' ready-made checks.",
		len(m.Graders)-scores-readyMade, scores, readyMade)
	if skipped := lists.Filter(m.Order(), task.IsSkipped); len(skipped) > 0 {
		m.show("Skipped, and left with ready-made checks alone: %s.", words.Choices(lists.Map(skipped, task.SiteID)))
	}
	if bugs := slices.Concat(lists.Map(m.Sites, func(s *bundle.Site) []bundle.ProductBug { return s.ProductBugs })...); len(bugs) > 0 {
		m.show("The analysis also found %s in the product's own code; the page lists them.", words.Count(len(bugs), "likely bug"))
	}
	if progress.DeferredFailureCount > 0 {
		m.show("While failures are deferred, give `evals validate` the flag --partial.")
	}
	if m.hasRows() {
		m.show("To grade your traces with it, run /evals:run.")
	} else {
		m.show("It has no real outputs to grade yet. `evals record -- YOUR_COMMAND` captures some from your tests or a dev server, and /evals:run grades them.")
	}
	m.show("/evals:write-cases writes inputs that provoke these failures, so that a pull request can be checked with no traces.")
	opener := cmp.Or(map[string]string{"darwin": "open", "windows": "start"}[runtime.GOOS], "xdg-open")
	m.show("Browse the synthesized pipeline visually: %s %s", opener, m.page())
	m.show("The viewer reads only the local files under `.tessary/` — nothing leaves your machine until you click through the CTA button.")
}

// hasRows looks at the disk, since a clone has no imported rows.
func (m *machine) hasRows() bool {
	return slices.ContainsFunc(m.Sites, func(s *bundle.Site) bool {
		files, _ := dataset.Files(m.Files, s) // a path that is refused has no rows; validate reports it
		return slices.ContainsFunc(files, m.Files.Exists)
	})
}

// done ends the run, and with it what the user allowed for it.
func (m *machine) done() *Next {
	m.run.Phase, m.run.Stop, m.run.Batch, m.run.Reviewing, m.run.Publish = task.Done, nil, nil, nil, notPublishing
	m.forgetTrials()
	m.run.Created = m.run.Created && m.run.FoundNothing
	m.markTurn()
	m.tell((*host.Conversation).End)
	return &Next{Action: Done, Instruction: "Show the user the text above. The run is over."}
}
