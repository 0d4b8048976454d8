package yamldoc

import (
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
)

// flattener replaces aliases and merge keys by what they stand for, within the limits.
type flattener struct {
	file                              string
	limit, aliasedNodes, aliasedBytes int
}

func (f *flattener) flatten(node *yaml.Node, depth int) error {
	if depth > MaxDepth {
		return finding.At(f.file, node, Rule, "values are nested deeper than the limit of %d, or an alias contains itself", MaxDepth)
	}
	if node.Kind == yaml.AliasNode {
		if err := f.expand(node); err != nil {
			return err
		}
	}
	node.Anchor = ""
	for _, child := range node.Content {
		if err := f.flatten(child, depth+1); err != nil {
			return err
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	if err := f.checkKeys(node); err != nil {
		return err
	}
	mergeKeys(node)
	return nil
}

func (f *flattener) expand(alias *yaml.Node) error {
	expanded := Clone(alias.Alias)
	for node := range Walk(expanded) {
		f.aliasedNodes++
		f.aliasedBytes += len(node.Value)
	}
	if f.aliasedNodes > f.limit || f.aliasedBytes > f.limit*AliasedBytesPerNode {
		return finding.At(f.file, alias, Rule, "aliases expand beyond the limit for a file of this size: %d values or %d KB", f.limit, f.limit*AliasedBytesPerNode>>10)
	}
	expanded.Line, expanded.Column = alias.Line, alias.Column
	expanded.HeadComment, expanded.LineComment, expanded.FootComment = alias.HeadComment, alias.LineComment, alias.FootComment
	*alias = *expanded
	return nil
}

func (f *flattener) checkKeys(mapping *yaml.Node) error {
	// Most mappings are small, and for those a search is cheaper than a map.
	var seen map[string]*yaml.Node
	if len(mapping.Content) > 64 {
		seen = make(map[string]*yaml.Node, len(mapping.Content)/2)
	}
	for key := range Pairs(mapping) {
		if key.Kind != yaml.ScalarNode || key.Value == "" && IsNull(key) {
			return finding.At(f.file, key, Rule, "a key must be a word, not %s; quote text that starts with { or [", Describe(key))
		}
		first := seen[key.Value]
		if seen == nil {
			first = Key(mapping, key.Value)
		} else {
			seen[key.Value] = key
		}
		if first != nil && first != key {
			return finding.At(f.file, key, Rule, "the key %q is written twice; it is also on line %d", key.Value, first.Line)
		}
	}
	return nil
}

// mergeKeys resolves "<<": the mapping's own keys win, then the earliest source.
func mergeKeys(mapping *yaml.Node) {
	at := index(mapping, "<<")
	if at < 0 || mapping.Content[at].Tag != "!!merge" {
		return
	}
	sources := mapping.Content[at+1 : at+2]
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	if slices.ContainsFunc(sources, func(source *yaml.Node) bool { return !IsMapping(source) }) {
		return
	}
	present := byKey(mapping)
	var inherited []*yaml.Node
	for _, source := range sources {
		for key, value := range Pairs(source) {
			if present[key.Value] == nil {
				present[key.Value] = value
				inherited = append(inherited, key, value)
			}
		}
	}
	merge := List(mapping.Content[at], mapping.Content[at+1])
	mapping.Content = slices.Replace(mapping.Content, at, at+2, inherited...)
	KeepComments(mapping, merge)
}
