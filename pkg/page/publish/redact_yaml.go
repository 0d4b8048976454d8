package publish

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/redact"
	"evals/pkg/base/yamldoc"
)

// referenceKeys tie records to each other and to their files, which a placeholder would undo.
var referenceKeys = []string{
	"id", "call_site_id", "call_site_ids", "chain_id", "failure_mode_id", "quality_dimension_id", "grader_id",
	"taxonomy_node_id", "parent_id", "example_call_site_ids", "example_chain_ids", "pack_ids",
}

// redactYAML works on values, not on the file's text, where a line break may fall inside a number and a placeholder
// would be read as a list.
func redactYAML(name, text string) (string, error) {
	doc, err := yamldoc.Parse(name, []byte(text))
	if err != nil {
		return "", err
	}
	var redactor redact.Redactor
	// What the text holds beyond its values is in comments.
	if !redactNode(&redactor, "", doc.Root) && (!strings.Contains(text, "#") || redactor.Text(text) == text) {
		return text, nil
	}
	redactNode(&redactor, "", doc.Root) // for earlier repeats of a value that was labelled later
	for node := range yamldoc.Walk(doc.Root) {
		node.HeadComment, node.LineComment, node.FootComment = "", "", "" // the platform does not read them
	}
	data, err := yamldoc.Wrap(doc.Root).Bytes()
	return string(data), err
}

// redactNode reports whether it changed a value.
func redactNode(redactor *redact.Redactor, key string, node *yaml.Node) (changed bool) {
	if node.Kind == yaml.ScalarNode && !slices.Contains(referenceKeys, key) {
		if clean := redactor.Field(key, node.Value); clean != node.Value {
			*node = *yamldoc.String(clean)
			return true
		}
	}
	for i, child := range node.Content {
		if yamldoc.IsMapping(node) {
			if key = ""; i%2 == 1 {
				key = node.Content[i-1].Value
			}
		}
		changed = redactNode(redactor, key, child) || changed
	}
	return changed
}
