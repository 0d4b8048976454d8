package validate

import (
	"slices"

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
