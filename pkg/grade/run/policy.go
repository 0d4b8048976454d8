package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

var defaultPolicy = map[string]string{bundle.High: results.Block, bundle.Medium: results.Warn, bundle.Low: results.Report}

func checkPolicy(policy map[string]string) error {
	for severity, action := range policy {
		if defaultPolicy[severity] == "" || !slices.Contains([]string{results.Block, results.Warn, results.Report, ""}, action) {
			return fmt.Errorf("%s: severity_policy maps high, medium and low to block, warn or report, not %s to %q", bundle.MetaFile, severity, action)
		}
	}
	return nil
}

// describe starts a grader's summary.
func describe(b *bundle.Bundle, g *bundle.Grader) *results.Grader {
	summary := &results.Grader{ID: g.ID, Name: g.Name, Owner: g.Owner(), Scope: g.Scope, Kind: g.Kind, Rule: strings.TrimSpace(g.DeterministicCheck)}
	if failure := b.FailureMode(cmp.Or(g.FailureModeID, bundle.SubjectID(g.ID))); failure != nil {
		summary.Owner, summary.Scope = cmp.Or(summary.Owner, failure.Owner()), cmp.Or(summary.Scope, failure.Scope)
		if severity := strings.ToLower(failure.Severity); defaultPolicy[severity] != "" {
			summary.Severity = severity
		}
	}
	if summary.Owner != "" && b.Site(summary.Owner) == nil && b.Chain(summary.Owner) == nil {
		summary.Owner, summary.Note = "", fmt.Sprintf("it names %q, and the bundle has no such call site or chain", summary.Owner)
	}
	summary.NeverBlocks = g.BlockOnFail != nil && !*g.BlockOnFail
	// An unknown severity is taken for the worst.
	severity := cmp.Or(summary.Severity, bundle.High)
	summary.Policy = cmp.Or(b.Meta.Runtime.SeverityPolicy[severity], defaultPolicy[severity])
	switch {
	case g.Disabled != "":
		summary.Policy = results.Report
	case g.BlockOnFail != nil && *g.BlockOnFail:
		summary.Policy = results.Block
	case g.Kind == bundle.KindScore:
		summary.Policy = results.Report
	case summary.Policy == results.Block && (g.BlockOnFail != nil || g.Kind == bundle.KindAgentic):
		summary.Policy = results.Warn
	}
	return summary
}
