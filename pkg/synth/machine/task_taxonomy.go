package machine

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

const (
	taxonomyRoot = "tax"
	fewestGroups = 6
	mostGroups   = 15
	// largeSuite is the number of failure modes from which fewestGroups is asked for.
	largeSuite = 40
)

func (e *engine) briefTaxonomy(_ task, out *briefing) {
	out.prompt(kindTaxonomy)
	if fewest := e.fewestGroups(); fewest > 1 {
		out.say("This suite needs at least %d top-level groups.", fewest)
	}
	out.facts("The product", e.b.Meta.ProductHint)
	out.facts("Groups that exist (tax::slug, or tax::slug::child)", project(e.b.Taxonomy, func(n *bundle.TaxonomyNode) string {
		return n.ID + ": " + n.Name + ". " + n.Description
	}))
	byOwner := map[string]map[string]string{}
	listed := map[string]bool{}
	for _, failure := range e.unplaced() {
		if failure.ReadyMade && listed[failure.Name] {
			continue // it is the same at every site
		}
		listed[failure.Name] = true
		if byOwner[failure.Owner()] == nil {
			byOwner[failure.Owner()] = map[string]string{}
		}
		byOwner[failure.Owner()][failure.Name] = words.Clip(gist(failure), 130)
	}
	out.facts("Failure modes to place, by owner", byOwner)
}

// fewestGroups counts names, since a ready-made check is the same at every site.
func (e *engine) fewestGroups() int {
	if len(e.b.Taxonomy) == 0 && len(unique(project(e.unplaced(), failureName))) >= largeSuite {
		return fewestGroups
	}
	return 1
}

// grouping is a taxonomy draft as it is read.
type grouping struct {
	*draft
	nodes   []*bundle.TaxonomyNode
	members map[string]string // a name or id, to its node
	known   []string
}

func (e *engine) submitTaxonomy(_ task, d *draft) {
	d.decode(kindTaxonomy, d.root, &struct{}{})
	g := &grouping{draft: d, nodes: slices.Clone(e.b.Taxonomy), members: map[string]string{}}
	unplaced := e.unplaced()
	for _, failure := range e.b.FailureModes {
		g.known = append(g.known, failure.Name, failure.ID)
	}
	g.readGroups(items(d.root, "taxonomy"), "")

	var missing []string
	for _, failure := range unplaced {
		if g.nodeOf(failure) == "" {
			missing = append(missing, failure.Name)
		}
	}
	if len(missing) > 0 {
		d.fail(at(d.root, "taxonomy"), "taxonomy", "these are in no group: %s", strings.Join(unique(missing), ", "))
	}
	roots := len(filter(g.nodes, func(n *bundle.TaxonomyNode) bool { return n.ParentID == "" }))
	if grew := len(g.nodes) > len(e.b.Taxonomy); grew && roots > mostGroups || roots < e.fewestGroups() {
		d.fail(at(d.root, "taxonomy"), "taxonomy", "there are %d top-level groups; use %d to %d", roots, e.fewestGroups(), mostGroups)
	}
	if d.failed() {
		return
	}

	for _, failure := range unplaced {
		failure.TaxonomyNodeID = g.nodeOf(failure)
		e.try(e.tx.Put(failure))
		if grader := e.b.Grader(failure.GraderID); grader != nil && grader.LoadError == nil && (grader.TaxonomyNodeID != "" || !e.edited(grader)) {
			e.try(e.tx.Revise(grader, func() { grader.TaxonomyNodeID = failure.TaxonomyNodeID }))
		}
	}
	for _, node := range g.nodes {
		members := filter(e.b.FailureModes, func(f *bundle.FailureMode) bool { return f.TaxonomyNodeID == node.ID })
		owners := unique(project(members, (*bundle.FailureMode).Owner))
		node.ExampleCallSiteIDs = filter(owners, func(id string) bool { return e.b.Site(id) != nil })
		node.ExampleChainIDs = filter(owners, func(id string) bool { return e.b.Chain(id) != nil })
		if node.Node == nil {
			e.try(e.tx.PutAuthored(node))
		} else {
			e.try(e.tx.Put(node))
		}
	}
}

func (g *grouping) readGroups(groups []*yaml.Node, parent string) {
	g.distinct(groups, "slug")
	for _, group := range groups {
		node := read[bundle.TaxonomyNode](group)
		node.ID, node.ParentID = bundle.ChildID(cmp.Or(parent, taxonomyRoot), yamldoc.Scalar(yamldoc.Get(group, "slug"))), parent
		if !slices.ContainsFunc(g.nodes, func(n *bundle.TaxonomyNode) bool { return n.ID == node.ID }) {
			if node.Name == "" || node.Description == "" {
				g.fail(group, "taxonomy", "the new group %s needs a name and a description", node.ID)
			}
			g.nodes = append(g.nodes, node)
		}
		for _, member := range items(group, "members") {
			if !slices.Contains(g.known, member.Value) {
				g.fail(member, "reference", "no failure mode is called %s", yamldoc.Describe(member))
			} else if other, placed := g.members[member.Value]; placed && other != node.ID {
				g.fail(member, "duplicate", "%s is also in %s; to place two of one name apart, write owner::name", member.Value, other)
			}
			g.members[member.Value] = node.ID
		}
		g.readGroups(items(group, "children"), node.ID)
	}
}

func (g *grouping) nodeOf(failure *bundle.FailureMode) string {
	return cmp.Or(g.members[failure.ID], g.members[failure.Name])
}
