package bundle

import (
	"cmp"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/lists"
	"evals/pkg/base/yamldoc"
)

// View is the whole pipeline as one mapping. It shares the records' trees, so unknown keys are in it.
func (b *Bundle) View() *yaml.Node {
	view := yamldoc.New().Root
	add := func(key string, value *yaml.Node) {
		yamldoc.Append(view, yamldoc.String(key), cmp.Or(value, yamldoc.Null()))
	}
	settings := func(key string) *yaml.Node {
		if node := yamldoc.Get(b.Meta.Node, key); yamldoc.IsMapping(node) {
			return node
		}
		return yamldoc.New().Root
	}
	var profile *yaml.Node
	if b.Profile != nil {
		profile = b.Profile.Node
	}
	add("version", yamldoc.Get(b.Meta.Node, "version"))
	add("product_hint", yamldoc.Get(b.Meta.Node, "product_hint"))
	add("packs", trees(b.Packs))
	add("product_profile", profile)
	add("implicit_invariants", trees(b.Invariants))
	add("invariant_coverage", trees(b.Coverage))
	add("runtime", settings("runtime"))
	add("progress", settings("progress"))
	add("call_sites", trees(b.Sites))
	add("chains", trees(b.Chains))
	add("failure_modes", trees(b.FailureModes))
	add("quality_dimensions", trees(b.Dimensions))
	add("taxonomy", trees(b.Taxonomy))
	return view
}

func trees[R Record](records []R) *yaml.Node {
	return yamldoc.List(lists.Map(records, func(record R) *yaml.Node { return record.origin().Node })...)
}

// FromView reads what a grader can refer to from a mapping that is shaped like View.
func FromView(view *yaml.Node) *Bundle {
	var records struct {
		Sites        []*Site        `yaml:"call_sites"`
		Chains       []*Chain       `yaml:"chains"`
		FailureModes []*FailureMode `yaml:"failure_modes"`
		Dimensions   []*Dimension   `yaml:"quality_dimensions"`
	}
	yamldoc.Decode(view, &records)
	b := &Bundle{Sites: records.Sites, Chains: records.Chains, FailureModes: records.FailureModes, Dimensions: records.Dimensions}
	b.Index()
	return b
}
