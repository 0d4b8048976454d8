package probe

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// Store puts a model's draft in place of the probes that a model wrote and nobody has changed since, and holds out half of it.
// The error is a finding.List if the draft or the stored file has mistakes.
func Store(tx *bundle.Tx, b *bundle.Bundle, owner string, draft *yaml.Node) error {
	f, err := Load(tx.Reader, b, owner)
	if err != nil {
		return err
	}
	handed, problems := read("the draft", yamldoc.Clone(draft))
	handed.Owner = owner
	if problems = append(problems, handed.checkSteps("the draft", b)...); len(problems) > 0 {
		return problems
	}
	kept := slices.DeleteFunc(f.Probes, (*Written).replaceable)
	fresh := slices.DeleteFunc(handed.Probes, func(p *Written) bool {
		return slices.ContainsFunc(kept, func(old *Written) bool { return old.Name == p.Name })
	})
	stamp(fresh)
	root, list := f.root(), yamldoc.List()
	for _, key := range []string{"system", "tools"} {
		if value := yamldoc.Get(draft, key); value != nil && (len(kept) == 0 || yamldoc.Get(root, key) == nil) {
			yamldoc.Set(root, key, yamldoc.Clone(value))
		}
	}
	for _, p := range slices.Concat(kept, fresh) {
		yamldoc.Append(list, p.node)
	}
	yamldoc.Set(root, "probes", list)
	yamldoc.Delete(root, "figure")
	tx.SetDoc(f.path, f.doc)
	return nil
}

// stamp holds out every second probe in the order of their digests, so that the writer does not choose which.
// Probes with defects come first, so that each half gets its share of them.
func stamp(probes []*Written) {
	for _, p := range probes {
		yamldoc.Delete(p.node, "held_out")
		p.Digest = digest(p.node)
	}
	order := slices.SortedFunc(slices.Values(probes), func(a, b *Written) int {
		return cmp.Or(len(b.Defects)-len(a.Defects), cmp.Compare(a.Digest, b.Digest))
	})
	for i, p := range order {
		if i%2 == 0 {
			yamldoc.Set(p.node, "held_out", &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"})
		}
		yamldoc.Set(p.node, "written_by", yamldoc.String(byModel))
		yamldoc.Set(p.node, "digest", yamldoc.String(p.Digest))
	}
}

func (p *Written) replaceable() bool { return p.WrittenBy == byModel && p.Digest == digest(p.node) }

// digest has a prefix so that no YAML reader takes it for a number.
func digest(probe *yaml.Node) string {
	content := []byte(strings.Join(yamldoc.Comments(probe), "\n"))
	for key, value := range yamldoc.Pairs(probe) {
		if !slices.Contains([]string{"held_out", "written_by", "digest"}, key.Value) {
			content = yamldoc.AppendJSON(append(content, key.Value...), value)
		}
	}
	return "sha256-" + bundle.Hash(content)[:16]
}

// root starts the document if there is none.
func (f *File) root() *yaml.Node {
	if f.doc == nil {
		root, _ := yamldoc.From(struct { // a number and a text cannot fail
			Version int    `json:"version"`
			Owner   string `json:"owner"`
		}{version, f.Owner})
		f.doc = yamldoc.Wrap(root)
	}
	return f.doc.Root
}
