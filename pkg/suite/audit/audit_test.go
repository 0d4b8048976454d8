package audit

import (
	"testing"

	"evals/pkg/suite/bundle"
)

func TestWhatCountsAsCitingTheCode(t *testing.T) {
	for rationale, cites := range map[string]bool{
		"See desk/reply.py:41.":          true,
		"reply.ts: passes the label on.": true,
		"Lines 12-30 of the handler.":    true,
		"Makefile:7":                     true,
		"reply.go#L41":                   true,
		"They form a pipeline.":          false,
		"Both run offline 24 hours.":     false,
		"Reason: they seem related.":     false,
		"Both run at 12:30.":             false,
	} {
		b := &bundle.Bundle{Chains: []*bundle.Chain{{DetectionMethod: bundle.DetectedSequential, Rationale: rationale}}}
		if got := len(chainsWithoutEvidence(b)) == 0; got != cites {
			t.Errorf("%q: got %v", rationale, got)
		}
	}
}
