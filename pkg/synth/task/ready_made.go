package task

import (
	"cmp"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// A pack's ready-made checks know nothing of the product. The analyst of a site, who does, fits them to it.

func (snap *Snapshot) ReadyMade(site string) []*bundle.FailureMode {
	return lists.Filter(snap.FailureModesOf(site), func(f *bundle.FailureMode) bool { return f.ReadyMade && snap.Grader(f.GraderID) != nil })
}

func (b *briefing) readyMadeChecks(site string) {
	b.facts("Ready-made checks at this site", lists.Map(b.ReadyMade(site), func(f *bundle.FailureMode) string {
		grader := b.Grader(f.GraderID)
		if grader.Disabled != "" {
			return f.Name + " (disabled)"
		}
		return f.Name + " (" + f.Severity + "): " + words.Clip(grader.DeterministicCheck, 100)
	}))
}

func (d *draft) checkReadyMade(site string) {
	d.distinct(items(d.root, "ready_made"), "name")
	for _, item := range items(d.root, "ready_made") {
		d.oneOf(yamldoc.Get(item, "name"), "a ready-made check of this site", lists.Map(d.ReadyMade(site), FailureName))
	}
}

func (d *draft) fitReadyMade(site string, force bool) {
	for _, item := range items(d.root, "ready_made") {
		fit := read[struct {
			Name     string `yaml:"name"`
			Severity string `yaml:"severity"`
			Disabled string `yaml:"disabled"`
		}](item)
		failure := d.FailureMode(bundle.ChildID(site, fit.Name))
		grader := d.Grader(failure.GraderID)
		if !d.MayReplace(failure, force) || !d.MayReplace(grader, force) {
			continue
		}
		d.Revise(failure, func() { failure.Severity = cmp.Or(fit.Severity, failure.Severity) })
		d.Revise(grader, func() { grader.Disabled = fit.Disabled })
	}
}

// disabledByAnalyst tells that from a person's disabling, which is for good.
func (snap *Snapshot) disabledByAnalyst(grader *bundle.Grader) bool {
	failure := snap.FailureMode(grader.FailureModeID)
	return failure != nil && failure.ReadyMade && grader.Disabled != "" && !snap.Edited(grader)
}
