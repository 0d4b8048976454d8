package publish

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/finding"
	"evals/pkg/redact"
	"evals/pkg/yamldoc"
)

var (
	// ruleKeys hold what a grader decides by. With a placeholder in it, it would decide something else.
	ruleKeys = []string{
		"applies_when", "judge_prompt", "rubric", "rubric_levels", "deterministic_check", "check", "check_when", "output_schema",
		"execution_spec", "command", "agent_spec",
	}
	// referenceKeys tie records to each other and to their files, which a placeholder would undo.
	referenceKeys = []string{
		"id", "call_site_id", "call_site_ids", "chain_id", "failure_mode_id", "quality_dimension_id", "grader_id",
		"taxonomy_node_id", "parent_id", "example_call_site_ids", "example_chain_ids", "pack_ids",
	}
)

// redactYAML works on values, not on the file's text, where a line break may fall inside a number and a placeholder
// would be read as a list. The values of the top-level keys in rules stay as they are, or else the file is refused.
func redactYAML(name, text string, rules []string) (string, error) {
	doc, err := yamldoc.Parse(name, []byte(text))
	if err != nil {
		return "", err
	}
	var problems finding.List
	rest := yamldoc.New().Root
	for key, value := range yamldoc.Pairs(doc.Root) {
		if slices.Contains(rules, key.Value) {
			problems = append(problems, checkRule(name, key.Value, value)...)
		} else {
			yamldoc.Append(rest, key, value)
		}
	}
	if len(problems) > 0 {
		return "", problems
	}
	var redactor redact.Redactor
	// What the text holds beyond its values is in comments.
	if !redactNode(&redactor, "", rest, referenceKeys) && (!strings.Contains(text, "#") || redactor.Text(text) == text) {
		return text, nil
	}
	redactNode(&redactor, "", rest, referenceKeys) // for earlier repeats of a value that was labelled later
	for node := range yamldoc.Walk(doc.Root) {
		node.HeadComment, node.LineComment, node.FootComment = "", "", "" // the platform does not read them
	}
	data, err := yamldoc.Wrap(doc.Root).Bytes()
	return string(data), err
}

// checkRule lets a rule name an e-mail address or a phone number, as in "the reply gives help@shop.example", and nothing more sensitive.
func checkRule(name, key string, rule *yaml.Node) (problems finding.List) {
	for _, match := range redact.Find(string(yamldoc.AppendJSON(nil, rule))) {
		if match.Kind != redact.Email && match.Kind != redact.Phone {
			problems = append(problems, finding.At(name, rule, "private-data",
				"%s holds a value of the kind %s, and a placeholder would change what the grader decides; describe the value instead, or find it with pii()", key, match.Kind))
		}
	}
	return slices.Compact(problems)
}

// redactNode reports whether it changed a value. Those under the spared keys are left alone.
func redactNode(redactor *redact.Redactor, key string, node *yaml.Node, spared []string) (changed bool) {
	if node.Kind == yaml.ScalarNode && !slices.Contains(spared, key) {
		if clean := redactor.Field(key, node.Value); clean != node.Value {
			*node = *yamldoc.String(clean)
			return true
		}
	}
	if key == "examples" {
		spared = nil // an id there is the product's, and may be an address
	}
	for i, child := range node.Content {
		if yamldoc.IsMapping(node) {
			if key = ""; i%2 == 1 {
				key = node.Content[i-1].Value
			}
		}
		changed = redactNode(redactor, key, child, spared) || changed
	}
	return changed
}
