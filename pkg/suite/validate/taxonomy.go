package validate

import (
	"strings"

	"evals/pkg/suite/bundle"
)

func (c *checker) taxonomyNodes() {
	known, used := map[string]bool{"": true}, map[string]bool{"": true}
	var ancestry graph
	for _, node := range c.Taxonomy {
		known[node.ID], used[node.ParentID] = true, true
		if node.ParentID != "" {
			ancestry.add(node.ID, node.ParentID, node.Origin)
		}
	}
	resolve := func(origin bundle.Origin, key string) {
		if id := textAt(origin.Node, key); !known[id] {
			c.in(origin).errorf(at(origin.Node, key), "there is no taxonomy node %q in %s", id, bundle.TaxonomyFile)
		}
	}
	for _, failure := range c.FailureModes {
		used[failure.TaxonomyNodeID] = true
		resolve(failure.Origin, "taxonomy_node_id")
	}
	for _, grader := range c.Graders {
		if !grader.Waived() {
			resolve(grader.Origin, "taxonomy_node_id")
		}
	}
	for _, node := range c.Taxonomy {
		if resolve(node.Origin, "parent_id"); !used[node.ID] {
			c.in(node.Origin).errorf(at(node.Node, "id"), "the taxonomy node %q has no failure mode and no child; remove it", node.ID)
		}
	}
	if loop, origin := ancestry.loop(); loop != nil {
		c.in(origin).errorf(at(origin.Node, "parent_id"), "the parents of taxonomy nodes form a loop: %q", strings.Join(loop, " -> "))
	}
}

func (c *checker) hasTaxonomy() {
	for _, grader := range c.Graders {
		if c.partial || grader.LoadError != nil || grader.Waived() || grader.Kind == bundle.KindScore || textAt(grader.Node, "taxonomy_node_id") != "" {
			continue
		}
		if failure := c.FailureMode(grader.FailureModeID); failure != nil && textAt(failure.Node, "taxonomy_node_id") == "" {
			c.in(grader.Origin).errorf(at(grader.Node, "taxonomy_node_id"), "neither the grader %q nor its failure mode has a taxonomy_node_id", grader.ID)
		}
	}
}
