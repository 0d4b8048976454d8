package jsonschema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xeipuuv/gojsonschema"
	"pgregory.net/rapid"

	"evals/pkg/base/loose"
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

func TestRefusedSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`{"$ref": "other.json"}`:                     "same schema",
		`{"$ref": "#/definitions/absent"}`:           "same schema",
		`{"$ref": "#"}`:                              "back to itself",
		`{"anyOf": [{"not": {"$ref": "#"}}]}`:        "back to itself",
		`{"prefixItems": []}`:                        "give items a list",
		`{"properties": {"a": {"requires": ["b"]}}}`: "#/properties/a/requires is not a draft-07 keyword",
		`{"type": "str"}`:                            "must name one or more of",
		`{"pattern": "a(?=b)"}`:                      "no lookahead",
		`{"format": "colour"}`:                       "would not be checked",
		`{"multipleOf": 0}`:                          "not a valid schema",
		`{"properties": {"a": {"required": true}}}`:  "must be a list of strings",
		`{} and more`:                                "not JSON",
		strings.Repeat(`{"not":`, 200) + `{}` + strings.Repeat(`}`, 200): "nested deeper",
	} {
		if _, err := Compile([]byte(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %q", schema, err, want)
		}
	}
}

func TestParseAndCheck(t *testing.T) {
	schema := mustCompile(t, `{"$schema": "https://json-schema.org/draft/2020-12/schema", "$id": "tree", "type": "object",
		"properties": {"kids": {"items": {"$ref": "#"}}, "n": {"$ref": "#/$defs/n", "minimum": 1}, "day": {"format": "date"}}, "$defs": {"n": {"type": "number"}}}`)
	for text, want := range map[string]string{
		` {"kids": [{"n": 2}], "day": "2024-02-29"} `: "<nil>",
		`{"n": "x", "n": 2}`:                          "<nil>",
		`{"kids": [{"n": 0}]}`:                        "kids[0].n must be at least 1, not 0",
		`{"day": "tomorrow"}`:                         "day must have the format date",
		`{} Hope this helps!`:                         "not JSON",
		"```json\n{}\n```":                            "not JSON",
		``:                                            "not JSON",
	} {
		value, err := loose.ParseStrict(text)
		got := fmt.Sprint(err)
		if violations := schema.Check(value); err == nil && len(violations) > 0 {
			got = violations[0].Message
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestExponentialWorkIsStopped(t *testing.T) {
	schema := mustCompile(t, `{"allOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}}]}`)
	value, _ := loose.ParseStrict(strings.Repeat("[", 60) + strings.Repeat("]", 60))
	if got := schema.Check(value); len(got) != 1 || !got[0].Undecided {
		t.Errorf("got %v, want one undecided violation", got)
	}
}

func drawValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth > 0 && kind == 0:
		list := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			list = append(list, drawValue(t, depth-1))
		}
		return list
	case depth > 0 && kind == 1:
		object := map[string]any{}
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "cc"}), 0, 3).Draw(t, "keys") {
			object[key] = drawValue(t, depth-1)
		}
		return object
	}
	return rapid.SampledFrom([]any{nil, true, 0.0, 1.0, 0.3, 2.5, "", "a", "éé", "ccc"}).Draw(t, "scalar")
}

func drawSchema(t *rapid.T, depth int) any {
	leaves := []string{`"type":"integer"`, `"type":["string","null"]`, `"type":"object"`, `"type":"array"`, `"enum":[1,"a",[]]`, `"const":0.3`,
		`"minimum":1`, `"maximum":1`, `"exclusiveMinimum":0`, `"exclusiveMaximum":1`, `"multipleOf":0.1`, `"multipleOf":2`, `"minLength":2`, `"maxLength":2`,
		`"minItems":2`, `"maxItems":2`, `"minProperties":2`, `"maxProperties":2`, `"pattern":"^c"`, `"required":["a"]`, `"uniqueItems":true`,
		`"dependencies":{"a":["b"]}`, `"additionalProperties":false`, `"additionalItems":false`}
	if depth > 0 {
		leaves = append(leaves, `"properties":{"a":@,"b":@}`, `"patternProperties":{"^c":@}`, `"additionalProperties":@`, `"propertyNames":@`, `"items":@`,
			`"items":[@,@]`, `"additionalItems":@`, `"contains":@`, `"allOf":[@,@]`, `"anyOf":[@,@]`, `"oneOf":[@,@]`, `"not":@`, `"if":@,"then":@,"else":@`, `"dependencies":{"b":@}`)
	}
	text := "{" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(leaves), 0, 3).Draw(t, "keywords"), ",") + "}"
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", canonical(drawSchema(t, depth-1)), 1)
	}
	schema, err := loose.ParseStrict(text)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestWalkAgreesWithGojsonschema(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := drawSchema(t, 2)
		schema, err := Compile(document)
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			value := drawValue(t, 2)
			result, err := gojsonschema.Validate(gojsonschema.NewGoLoader(document), gojsonschema.NewGoLoader(value))
			if err != nil {
				t.Fatal(err)
			}
			if new(walk).accepts(schema.root, value) != result.Valid() || (len(schema.Check(value)) == 0) != result.Valid() {
				t.Fatalf("%s on %s: gojsonschema says %v", canonical(document), canonical(value), result.Valid())
			}
		}
	})
}
