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

func TestWhatASkewLeavesOut(t *testing.T) {
	skew := func(note string, fromProbes bool) []Item {
		high := func(layer string, fromProbes bool) *bundle.FailureMode {
			return &bundle.FailureMode{CallSiteID: "reply", Severity: bundle.High, Layer: layer, FromProbes: fromProbes}
		}
		return severitySkew(&bundle.Bundle{
			Sites:        []*bundle.Site{{ID: "reply", CoverageNote: note}},
			FailureModes: []*bundle.FailureMode{high("A", false), high("A", fromProbes), high("B", false)},
		})
	}
	if items := skew("", false); len(items) != 1 || items[0].Excused || len(items[0].Sites) != 1 {
		t.Errorf("two mechanical of three: got %+v", items)
	}
	if items := skew("", true); len(items) != 0 {
		t.Errorf("one came from probing: got %+v", items)
	}
	if items := skew("Only its form can go wrong.", false); len(items) != 1 || !items[0].Excused {
		t.Errorf("with a note: got %+v", items)
	}
}
