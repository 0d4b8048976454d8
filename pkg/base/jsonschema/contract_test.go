package jsonschema

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/base/yamldoc"
)

func mustCompile(t testing.TB, text string) *Schema {
	t.Helper()
	schema, err := Compile([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestFindingsNameTheFieldAndWhatIsAccepted(t *testing.T) {
	schema := mustCompile(t, `{"type": "object", "additionalProperties": false, "required": ["kind", "name"],
		"properties": {"kind": {"enum": ["a", "b"]}, "name": {"type": "string", "description": "A title."},
			"to": {"anyOf": [{"type": "string"}, {"type": "array"}]},
			"items": {"type": "array", "minItems": 3, "items": {"$ref": "#/$defs/item"}}},
		"$defs": {"item": {"allOf": [{"properties": {"n": {"type": "integer", "maximum": 5}}}],
			"if": {"required": ["n"]}, "then": {"anyOf": [{"required": ["unit"]}, {"required": ["scale"]}]}}}}`)
	doc, err := yamldoc.Parse("f.yaml", []byte("kind: c\nnome: x\nto: 3\nitems:\n- {n: 9, unit: m}\n- n: two\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := `f.yaml:1:1: name is missing (A title) [schema]
f.yaml:1:7: kind must be one of "a", "b"; got "c" [schema]
f.yaml:2:1: nome is not a known key; the keys here are items, kind, name, to [schema]
f.yaml:3:5: to must be a string or a list, not 3 [schema]
f.yaml:5:1: items must have at least 3 items, not 2 [schema]
f.yaml:5:7: items[0].n must be at most 5, not 9 [schema]
f.yaml:6:3: items[1].unit is missing; give it, or scale [schema]
f.yaml:6:6: items[1].n must be a whole number, not "two" [schema]`
	if diff := cmp.Diff(want, schema.CheckNode("f.yaml", doc.Root).Error()); diff != "" {
		t.Error(diff)
	}
}
