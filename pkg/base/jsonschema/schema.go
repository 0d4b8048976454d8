// Package jsonschema checks values against draft-07 JSON Schemas that may come from a stranger.
//
// gojsonschema on its own fetches remote and file references, recurses without end on a circular
// one, and skips keywords that it does not know. It is therefore given only a rebuilt schema that
// has none of these, and only values on which a counted walk (accept.go) has already finished.
package jsonschema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/xeipuuv/gojsonschema"
	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/loose"
	"evals/pkg/base/yamldoc"
)

// Limits, all far above real use.
const (
	MaxSchemaBytes = 1 << 20
	MaxSteps       = 1_000_000
)

// Rule is the name that this package's findings carry.
const Rule = "schema"

// Schema is a compiled schema, safe for concurrent use.
type Schema struct {
	root      *rule
	explainer *gojsonschema.Schema
}

// Violation is one way in which a value departs from a schema.
type Violation struct {
	// Path leads to the value at fault, by keys and indexes.
	Path    []string
	Message string
	// OnKey is set when the last key of Path is at fault, not its value.
	OnKey bool
	// Undecided is set when a limit was reached before the value was known to be right or wrong.
	Undecided bool
}

// Compile accepts a schema as a decoded value or as the bytes of its JSON.
func Compile(schema any) (*Schema, error) {
	data, isText := schema.([]byte)
	if !isText {
		var err error
		if data, err = json.Marshal(schema); err != nil {
			return nil, fmt.Errorf("the schema cannot be written as JSON: %w", err)
		}
	}
	if len(data) > MaxSchemaBytes {
		return nil, fmt.Errorf("the schema is larger than the limit of %d MB", MaxSchemaBytes>>20)
	}
	document, err := loose.ParseStrict(string(data))
	if err != nil {
		return nil, fmt.Errorf("the schema is %w", err)
	}
	root, rebuilt, err := build(document)
	if err != nil {
		return nil, err
	}
	loader := gojsonschema.NewSchemaLoader()
	loader.AutoDetect, loader.Draft = false, gojsonschema.Draft7
	explainer, err := loader.Compile(gojsonschema.NewGoLoader(rebuilt))
	if err != nil {
		return nil, fmt.Errorf("not a valid schema: %w", err)
	}
	return &Schema{root: root, explainer: explainer}, nil
}

// Check lists what is wrong with a value as Parse returns it, in the order of the paths.
func (s *Schema) Check(value any) []Violation {
	var counted walk
	accepted := counted.accepts(s.root, value)
	if counted.steps > MaxSteps {
		return []Violation{{Message: fmt.Sprintf("checking against the schema takes more than the limit of %d steps", MaxSteps), Undecided: true}}
	}
	if accepted {
		return nil
	}
	result, err := s.explainer.Validate(gojsonschema.NewGoLoader(value))
	if err != nil {
		return []Violation{{Message: err.Error(), Undecided: true}}
	}
	return s.explain(result.Errors())
}

// CheckNode checks a YAML tree from yamldoc, and places each finding at the node that is wrong.
func (s *Schema) CheckNode(file string, node *yaml.Node) finding.List {
	value, err := loose.ParseStrict(string(yamldoc.AppendJSON(nil, node)))
	if err != nil {
		return finding.List{finding.At(file, node, Rule, "%v", err)}
	}
	var findings finding.List
	for _, violation := range s.Check(value) {
		findings = append(findings, finding.At(file, locate(node, violation), Rule, "%s", violation.Message))
	}
	findings.Sort()
	return findings
}

func locate(node *yaml.Node, violation Violation) *yaml.Node {
	for i, step := range violation.Path {
		next := yamldoc.Get(node, step)
		if violation.OnKey && i == len(violation.Path)-1 {
			next = yamldoc.Key(node, step)
		}
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(yamldoc.Items(node)) {
			next = node.Content[index]
		}
		if next == nil {
			break
		}
		node = next
	}
	return node
}

// fieldName spells a path as a.b[0].c.
func fieldName(path []string) string {
	if len(path) == 0 {
		return "the top level"
	}
	var name strings.Builder
	for _, step := range path {
		switch {
		case step != "" && strings.Trim(step, "0123456789") == "":
			name.WriteString("[" + step + "]")
		case step == "" || slices.ContainsFunc([]rune(step), func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }):
			fmt.Fprintf(&name, "[%.60q]", step)
		default:
			fmt.Fprintf(&name, ".%.60s", step)
		}
	}
	return strings.TrimPrefix(name.String(), ".")
}
