package machine

import (
	"cmp"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// A pack's ready-made checks know nothing of the product. The analyst of a site, who does, fits them to it.

func (e *engine) readyMade(site string) []*bundle.FailureMode {
	return filter(e.b.FailureModesOf(site), func(f *bundle.FailureMode) bool { return f.ReadyMade && e.b.Grader(f.GraderID) != nil })
}

func (b *briefing) readyMadeChecks(site string) {
	b.facts("Ready-made checks at this site", project(b.readyMade(site), func(f *bundle.FailureMode) string {
		grader := b.b.Grader(f.GraderID)
		if grader.Disabled != "" {
			return f.Name + " (disabled)"
		}
		return f.Name + " (" + f.Severity + "): " + words.Clip(grader.DeterministicCheck, 100)
	}))
}

func (d *draft) checkReadyMade(site string) {
	d.distinct(items(d.root, "ready_made"), "name")
	for _, item := range items(d.root, "ready_made") {
		d.oneOf(yamldoc.Get(item, "name"), "a ready-made check of this site", project(d.readyMade(site), failureName))
	}
}

func (d *draft) fitReadyMade(site string, force bool) {
	for _, item := range items(d.root, "ready_made") {
		fit := read[struct {
			Name     string `yaml:"name"`
			Severity string `yaml:"severity"`
			Disabled string `yaml:"disabled"`
		}](item)
		failure := d.b.FailureMode(bundle.ChildID(site, fit.Name))
		grader := d.b.Grader(failure.GraderID)
		if !d.mayReplace(failure, force) || !d.mayReplace(grader, force) {
			continue
		}
		d.try(d.tx.Revise(failure, func() { failure.Severity = cmp.Or(fit.Severity, failure.Severity) }))
		d.try(d.tx.Revise(grader, func() { grader.Disabled = fit.Disabled }))
	}
}

// disabledByAnalyst tells that from a person's disabling, which is for good.
func (e *engine) disabledByAnalyst(grader *bundle.Grader) bool {
	failure := e.b.FailureMode(grader.FailureModeID)
	return failure != nil && failure.ReadyMade && grader.Disabled != "" && !e.edited(grader)
}

// showReadyMade tells the user which of them can block a release, and which were switched off.
func (e *engine) showReadyMade(site string) {
	var blocking []string
	for _, failure := range e.readyMade(site) {
		if reason := e.b.Grader(failure.GraderID).Disabled; reason != "" {
			e.show("  The ready-made check %s is disabled: %s", failure.Name, reason)
		} else if isHigh(failure) {
			blocking = append(blocking, failure.Name)
		}
	}
	if len(blocking) > 0 {
		e.show("  Ready-made checks of high severity: %s", choices(blocking))
	}
}
