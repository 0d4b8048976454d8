package validate

import (
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
)

// graph is directed. Each edge remembers the record that drew it.
type graph struct {
	order []string
	edges map[string][]edge
}

type edge struct {
	to     string
	origin bundle.Origin
}

func (g *graph) add(from, to string, origin bundle.Origin) {
	if g.edges == nil {
		g.edges = map[string][]edge{}
	}
	g.order = append(g.order, from)
	g.edges[from] = append(g.edges[from], edge{to, origin})
}

// loop returns the first loop, which ends where it starts, and the record that closes it.
func (g *graph) loop() (nodes []string, closedBy bundle.Origin) {
	var path []string
	onPath, seen := map[string]bool{}, map[string]bool{}
	var visit func(node string) bool
	visit = func(node string) bool {
		if seen[node] {
			return false
		}
		path, onPath[node], seen[node] = append(path, node), true, true
		for _, next := range g.edges[node] {
			if onPath[next.to] {
				nodes, closedBy = slices.Concat(path[slices.Index(path, next.to):], []string{next.to}), next.origin
				return true
			}
			if visit(next.to) {
				return true
			}
		}
		path, onPath[node] = path[:len(path)-1], false
		return false
	}
	if !slices.ContainsFunc(g.order, visit) {
		return nil, bundle.Origin{}
	}
	return nodes, closedBy
}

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
