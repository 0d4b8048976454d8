package wire

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/loose"
)

// originals has a body's schemas and tool arguments as they were written, by their canonical form. Decoding lost
// the order of their keys, in which a model writes its answer, and the last digits of long numbers.
type originals map[string]string

func originalsIn(body *loose.Value) originals {
	found := originals{}
	walk(body, func(v *loose.Value) {
		switch v.Key {
		case "arguments", "args", "input", "parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema":
			if text := v.Text(); strings.HasPrefix(text, "{") {
				found[canonical(jsontext.Value(text))] = text
			}
		}
	})
	return found
}

func canonical(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Canonicalize() // what is no JSON stays as it is
	return string(value)
}

func (o originals) text(value any) jsontext.Value {
	data, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // it was read from JSON
	if original, found := o[canonical(data)]; found {
		return jsontext.Value(original)
	}
	return data
}

// standardSchema turns the dialect of OpenAPI that Gemini takes into JSON Schema, and leaves JSON Schema as it is.
func standardSchema(schema jsontext.Value) jsontext.Value {
	parsed, err := loose.Parse(string(schema))
	if err != nil {
		return schema
	}
	return jsontext.Value(standard(parsed).Text())
}

func standard(schema *loose.Value) *loose.Value {
	if schema.Kind() != loose.Object {
		return schema
	}
	var members []loose.Value
	nullable := schema.Get("nullable").True()
	orNull := func(list *loose.Value, null loose.Value) *loose.Value {
		items := mapMembers(list, func(item *loose.Value) *loose.Value { return item })
		return new(loose.Of(loose.List, append(items, null)))
	}
	for member := range schema.All() {
		value := member
		switch member.Key {
		case "nullable", "propertyOrdering":
			continue
		case "type":
			if member.Kind() == loose.String {
				if value = new(loose.Scalar(loose.String, strings.ToLower(member.Str()))); nullable {
					value = new(loose.Of(loose.List, []loose.Value{*value, loose.Scalar(loose.String, "null")}))
				}
			}
		case "enum":
			if kind := schema.Get("type").Str(); kind == "INTEGER" || kind == "NUMBER" { // Gemini lists even numbers as strings
				value = new(loose.Of(loose.List, mapMembers(member, asNumber)))
			}
			if nullable && !slices.ContainsFunc(slices.Collect(member.All()), func(v *loose.Value) bool { return v.Kind() == loose.Null }) {
				value = orNull(value, loose.Value{})
			}
		case "minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties":
			value = asNumber(member)
		case "items":
			value = standard(member)
		case "anyOf":
			if value = new(loose.Of(loose.List, mapMembers(member, standard))); nullable {
				value = orNull(value, loose.Of(loose.Object, []loose.Value{new(loose.Scalar(loose.String, "null")).As("type")}))
			}
		case "properties":
			properties := mapMembers(member, standard)
			for _, name := range slices.Backward(slices.Collect(schema.Get("propertyOrdering").All())) {
				if at := slices.IndexFunc(properties, func(p loose.Value) bool { return p.Key == name.Str() }); at >= 0 {
					first := properties[at]
					properties = slices.Insert(slices.Delete(properties, at, at+1), 0, first)
				}
			}
			value = new(loose.Of(loose.Object, properties))
		}
		members = append(members, value.As(member.Key))
	}
	return new(loose.Of(loose.Object, members))
}

func mapMembers(v *loose.Value, change func(*loose.Value) *loose.Value) (members []loose.Value) {
	for member := range v.All() {
		members = append(members, change(member).As(member.Key))
	}
	return members
}

func asNumber(v *loose.Value) *loose.Value {
	if _, ok := v.Float(); ok && jsontext.Value(v.Str()).IsValid() {
		return new(loose.Scalar(loose.Number, v.Str()))
	}
	return v
}

// isClosed reports whether every object in a schema requires all its properties and allows no others.
func isClosed(schema jsontext.Value) bool {
	root, _ := loose.Parse(string(schema))
	closed := root.Get("type").Str() == "object"
	check := func(v *loose.Value) {
		if properties := v.Get("properties"); v.Key != "properties" && (properties != nil || v.Get("type").Str() == "object") {
			closed = closed && v.Get("additionalProperties").Str() == "false" && v.Get("required").Len() == properties.Len()
		}
	}
	check(root)
	walk(root, check)
	return closed
}
