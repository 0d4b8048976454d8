package yamldoc

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/lists"
)

// Every reader here accepts nil, or a node of another kind, and answers as for an absent value.

// Get follows keys down through mappings.
func Get(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		at := index(node, key)
		if at < 0 {
			return nil
		}
		node = node.Content[at+1]
	}
	return node
}

// Key returns the node of the key itself, for its position.
func Key(mapping *yaml.Node, key string) *yaml.Node {
	if at := index(mapping, key); at >= 0 {
		return mapping.Content[at]
	}
	return nil
}

func index(mapping *yaml.Node, key string) int {
	if !IsMapping(mapping) {
		return -1
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func byKey(mapping *yaml.Node) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for key, value := range Pairs(mapping) {
		values[key.Value] = value
	}
	return values
}

// Pairs yields a mapping's keys and values in order.
func Pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; IsMapping(mapping) && i < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// Items returns a list's items.
func Items(list *yaml.Node) []*yaml.Node {
	if !IsList(list) {
		return nil
	}
	return list.Content
}

// Walk yields node and everything below it.
func Walk(node *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) { walk(node, yield) }
}

func walk(node *yaml.Node, yield func(*yaml.Node) bool) bool {
	return yield(node) && !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !walk(child, yield) })
}

// IsMapping reports whether node is a mapping.
func IsMapping(node *yaml.Node) bool { return node != nil && node.Kind == yaml.MappingNode }

// IsList reports whether node is a list.
func IsList(node *yaml.Node) bool { return node != nil && node.Kind == yaml.SequenceNode }

// IsNull reports whether node is absent or null.
func IsNull(node *yaml.Node) bool { return node == nil || node.Tag == "!!null" }

// IsString reports whether node is a string. A bare timestamp counts as the text it was written with.
func IsString(node *yaml.Node) bool {
	return node != nil && node.Kind == yaml.ScalarNode && (node.Tag == "!!str" || node.Tag == "!!timestamp")
}

// IsText reports whether node is a string that is not blank.
func IsText(node *yaml.Node) bool { return IsString(node) && strings.TrimSpace(node.Value) != "" }

// IsBool reports whether node is true or false. Where a flag belongs, the bare yes, no, on and off of YAML 1.1 count.
func IsBool(node *yaml.Node) bool {
	return node != nil && (node.Tag == "!!bool" || node.Style == 0 && node.Kind == yaml.ScalarNode && len(node.Value) > 1 && node.Decode(new(bool)) == nil && !IsNull(node))
}

// Scalar returns a scalar as it was written, and "" for anything else.
func Scalar(node *yaml.Node) string {
	if IsNull(node) || node.Kind != yaml.ScalarNode {
		return ""
	}
	return node.Value
}

// Describe names a value briefly, for a message.
func Describe(node *yaml.Node) string {
	switch {
	case IsNull(node):
		return "nothing"
	case IsMapping(node):
		return "a mapping"
	case IsList(node):
		return "a list"
	case IsString(node):
		return fmt.Sprintf("%.80q", node.Value)
	}
	return fmt.Sprintf("%.80s", node.Value)
}

// Clone copies a tree.
func Clone(node *yaml.Node) *yaml.Node {
	clone := *node
	clone.Content = lists.Map(node.Content, Clone)
	return &clone
}

// Equal reports whether two trees hold the same values in the same order, however they are laid out.
func Equal(a, b *yaml.Node) bool {
	if IsNull(a) || IsNull(b) {
		return IsNull(a) == IsNull(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && IsString(a) == IsString(b) && slices.EqualFunc(a.Content, b.Content, Equal)
}

// Len returns the number of keys in a mapping.
func Len(mapping *yaml.Node) int {
	if !IsMapping(mapping) {
		return 0
	}
	return len(mapping.Content) / 2
}

var specialWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<"}

// String makes a node that every YAML reader, version 1.1 included, takes for that string.
func String(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	switch multiline := strings.Contains(text, "\n"); {
	case text == "", multiline && strings.ContainsAny(text[:1], " \t\n"):
		node.Style = yaml.DoubleQuotedStyle
	case multiline:
		node.Style = yaml.LiteralStyle
	case slices.Contains(specialWords, strings.ToLower(text)), strings.ContainsAny(text[:1], "0123456789+-."):
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// Null makes a null node.
func Null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"} }

// List makes a list of the items.
func List(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: items}
}
