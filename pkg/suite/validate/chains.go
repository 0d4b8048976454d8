package validate

import (
	"strings"

	"evals/pkg/suite/bundle"
)

// Cycle returns the sites of the first loop that the chains form, with the first again at the end, or nil.
func Cycle(chains []*bundle.Chain) []string {
	sites, _ := flowOf(chains).loop()
	return sites
}

// flowOf leaves out a chain's second mention of a site, so that an ensemble is no loop.
func flowOf(chains []*bundle.Chain) *graph {
	var flow graph
	for _, chain := range chains {
		previous, seen := "", map[string]bool{}
		for _, id := range chain.CallSiteIDs {
			if seen[id] {
				continue
			}
			if previous != "" {
				flow.add(previous, id, chain.Origin)
			}
			previous, seen[id] = id, true
		}
	}
	return &flow
}

func (c *checker) chainOrder() {
	for _, chain := range c.Chains {
		seen := map[string]bool{}
		for _, id := range named(chain.Node, "call_site_ids") {
			if seen[id.Value] && chain.DetectionMethod != bundle.DetectedEnsemble {
				c.in(chain.Origin).errorf(id, "%q lists %q twice, which only detection_method: ensemble may do", chain.ID, id.Value)
			}
			seen[id.Value] = true
		}
	}
	if loop, origin := flowOf(c.Chains).loop(); loop != nil {
		c.in(origin).errorf(at(origin.Node, "call_site_ids"), "the chains form a loop: %q", strings.Join(loop, " -> "))
	}
}
