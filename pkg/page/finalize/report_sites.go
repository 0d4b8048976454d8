package finalize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func (w *writer) chains() {
	for _, chain := range w.Chains {
		w.block("### %s", code(chain.ID))
		w.field("Name", chain.Name)
		w.field("Detected by", withDetail(chain.DetectionMethod, confidence(chain.Confidence)))
		w.line("- **Sites:** %s", codes(chain.CallSiteIDs, " → "))
		w.field("Rationale", chain.Rationale)
		w.field("Coverage note", chain.CoverageNote)
		w.failures(chain.ID, true)
	}
}

func confidence(level string) string {
	if level == "" {
		return ""
	}
	return level + " confidence"
}

func (w *writer) sites() {
	for _, site := range w.Sites {
		w.block("### %s", code(site.ID))
		w.field("Use case", site.UseCase)
		if site.LineHint > 0 {
			w.field("Source", fmt.Sprintf("%s:%d", site.FileHint, site.LineHint))
		} else {
			w.field("Source", site.FileHint)
		}
		if site.Invocation != "sdk" {
			w.field("Invocation", site.Invocation)
		}
		w.field("Model", cmp.Or(site.Provider, "unknown provider")+" / "+cmp.Or(site.Model, "unknown model"))
		if site.Analysed() {
			w.field("Shape", withDetail(site.Shape, confidence(site.ShapeConfidence)))
		}
		w.field("Intent", site.Intent)
		w.field("Observed", observed(site))
		w.field("Coverage note", site.CoverageNote)
		switch {
		case site.Skipped:
			w.block("**Skipped:** this site was not analysed.")
		case !site.Analysed():
			w.block("**Not analysed yet.**")
		}
		w.failures(site.ID, site.Analysed())
		w.sharedChecks(site)
	}
}

// sharedChecks names a site's ready-made checks, with its exceptions.
func (w *writer) sharedChecks(site *bundle.Site) {
	var names, shared []string
	for _, failure := range w.FailureModesOf(site.ID) {
		exception := site.Fit.Exceptions[failure.Name]
		if exception.Disabled != "" {
			exception.Disabled = "disabled: " + exception.Disabled
		}
		if failure.SharedFrom != "" {
			shared = append(shared, withDetail(failure.SharedFrom, exception.Severity, exception.Disabled))
		} else if failure.Shared {
			names = append(names, withDetail(failure.Name, exception.Severity, exception.Disabled))
		}
	}
	if len(shared) > 0 {
		w.block("Shared from other sites: %s", strings.Join(shared, ", "))
	}
	if len(names) > 0 {
		w.block("Ready-made checks: %s", strings.Join(names, ", "))
	}
}

func (w *writer) readyChecks() {
	for _, ready := range w.ReadyChecks {
		failure, grader := ready.At("site", bundle.Fit{})
		w.line("- %s%s: %s", code(ready.Name), spaced(withDetail("", failure.Severity, ready.Pack)), grader.DeterministicCheck)
	}
}

func observed(site *bundle.Site) string {
	var figures []string
	for key, value := range yamldoc.Pairs(yamldoc.Get(site.Node, "observed")) {
		if text := yamldoc.Scalar(value); text != "" {
			figures = append(figures, key.Value+" "+text)
		}
	}
	return strings.Join(figures, ", ")
}

func (w *writer) failures(owner string, analysed bool) {
	failures := bundle.Own(w.FailureModesOf(owner))
	if len(failures) > 0 {
		w.block("Failure modes:")
	} else if analysed {
		w.block("_No failure modes._")
	}
	for _, failure := range failures {
		traits := []string{failure.Severity, "", failure.Basis, ""}
		if failure.Layer != "" {
			traits[1] = "layer " + failure.Layer
		}
		if failure.ReadyMade {
			traits[3] = "ready-made"
		}
		w.line("- %s%s: %s", code(failure.Name), spaced(withDetail("", traits...)), failure.FullDescription())
		for _, evidence := range failure.Evidence {
			w.line("  - Evidence: %s", evidence)
		}
		if grader := w.Grader(failure.GraderID); grader == nil && failure.GraderDeferred {
			w.line("  - Grader: deferred")
		} else {
			w.grader(grader)
		}
	}
}

// spaced keeps the space in front of text, which escaping would trim.
func spaced(text string) markup {
	if text == "" {
		return ""
	}
	return markupf(" %s", text)
}

func (w *writer) grader(grader *bundle.Grader) {
	if grader == nil {
		w.line("  - Grader: not written yet")
		return
	}
	state := ""
	switch {
	case grader.LoadError != nil:
		state = "unreadable"
	case grader.Disabled != "":
		state = "disabled: " + grader.Disabled
	case grader.Waived():
		state = "failed validation"
	case grader.Kind == bundle.KindDeterministic && !grader.HasCheck():
		state = "prose only, so it does not run"
	}
	w.line("  - Grader: %s%s", code(grader.ID), spaced(withDetail("", grader.Kind, confidence(grader.Confidence), state)))
	if grader.CheckWhen != "" {
		w.line("  - Checked when: %s", code(grader.CheckWhen))
	}
	if grader.Check != "" {
		w.line("  - Check: %s", code(grader.Check))
	}
	if grader.OutputSchema != nil {
		w.line("  - Check: the output is JSON that satisfies the grader's schema")
	}
}

func (w *writer) dimensions() {
	sorted := slices.SortedStableFunc(slices.Values(w.Dimensions), func(a, b *bundle.Dimension) int {
		return cmp.Or(strings.Compare(a.CallSiteID, b.CallSiteID), strings.Compare(a.Name, b.Name))
	})
	for i, dimension := range sorted {
		if i == 0 || sorted[i-1].CallSiteID != dimension.CallSiteID {
			w.block("### %s", code(dimension.CallSiteID))
		}
		w.line("- %s: %s", code(dimension.Name), dimension.Description)
		if dimension.WhyItMatters != "" {
			w.line("  - Why it matters: %s", dimension.WhyItMatters)
		}
		w.grader(w.Grader(dimension.GraderID))
	}
}

func (w *writer) productBugs() {
	for _, site := range w.Sites {
		for _, bug := range site.ProductBugs {
			w.line("- %s: %s", code(site.ID), bug.Summary)
			for _, evidence := range bug.Evidence {
				w.line("  - Evidence: %s", evidence)
			}
			if bug.Fix != "" {
				w.line("  - Fix: %s", bug.Fix)
			}
		}
	}
}
