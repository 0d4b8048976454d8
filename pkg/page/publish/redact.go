package publish

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"evals/pkg/base/pattern"
	"evals/pkg/base/redact"
	"evals/pkg/base/yamldoc"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// redactFile returns text itself when it holds nothing sensitive. Name is the file in messages.
func redactFile(name, file, text string, stated func(redact.Match) bool) (string, error) {
	switch {
	case strings.Contains(text, "\x00"):
		return "", fmt.Errorf("%s is not text; save it as UTF-8", name)
	case strings.HasPrefix(file, bundle.GradersDir+"/") || file == bundle.LockFile:
		return text, nil // a redacted grader would decide something else, and the lock holds only ids, paths and hashes
	case isDataset(file):
		return redactRows(text, stated), nil
	case file == bundle.PageFile:
		return redactPage(text, stated), nil
	case path.Ext(file) == ".yaml":
		return redactYAML(name, text, stated)
	}
	return (&redact.Redactor{Keep: stated}).Text(text), nil
}

// marksKey holds digests of redacted values, which only this machine needs.
const marksKey = "redaction_marks"

func redactRows(text string, stated func(redact.Match) bool) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		clean := (&redact.Redactor{Keep: stated}).JSON(line)
		var row map[string]jsontext.Value
		if (clean != line || strings.Contains(line, marksKey)) && json.Unmarshal([]byte(clean), &row) == nil && string(row["redaction_state"]) != `"`+llm.Redacted+`"` {
			delete(row, marksKey)
			row["redaction_state"] = jsontext.Value(`"partial"`)
			if marked, err := json.Marshal(row, json.Deterministic(true)); err == nil {
				clean = string(marked) + "\n"
			}
		}
		out.WriteString(clean)
	}
	return out.String()
}

var dataElement = pattern.Lazy(`(?i)<script[^>]*application/json[^>]*>`)

func redactPage(page string, stated func(redact.Match) bool) string {
	var out strings.Builder
	redactor := redact.Redactor{Keep: stated}
	for {
		opening := dataElement().FindStringIndex(page)
		if opening == nil {
			return out.String() + redactor.Text(page)
		}
		data, _, _ := strings.Cut(page[opening[1]:], "</script")
		clean := redactor.JSON(data)
		if clean != data { // a rewritten string has lost the escapes that kept it inside the element
			clean = strings.ReplaceAll(clean, "<", `\u003c`)
		}
		out.WriteString(redactor.Text(page[:opening[1]]) + clean)
		page = page[opening[1]+len(data):]
	}
}

// referenceKeys tie records to each other and to their files, which a placeholder would undo.
var referenceKeys = []string{
	"id", "call_site_id", "call_site_ids", "chain_id", "failure_mode_id", "quality_dimension_id", "grader_id",
	"taxonomy_node_id", "parent_id", "example_call_site_ids", "example_chain_ids", "pack_ids",
}

// redactYAML works on values, not on the file's text, where a line break may fall inside a number and a placeholder
// would be read as a list.
func redactYAML(name, text string, stated func(redact.Match) bool) (string, error) {
	doc, err := yamldoc.Parse(name, []byte(text))
	if err != nil {
		return "", err
	}
	redactor := redact.Redactor{Keep: stated}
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
