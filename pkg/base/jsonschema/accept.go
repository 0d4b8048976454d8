package jsonschema

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/xeipuuv/gojsonschema"

	"evals/pkg/base/pattern"
)

// walk decides whether a value is valid many times faster than gojsonschema, which is left to say why not.
// It visits every subschema that gojsonschema would, even after a fault, so its count bounds that work too.
// A property test holds the two to the same verdicts.
type walk struct{ steps int }

// bytesPerStep prices the work that grows with the length of a string.
const bytesPerStep = 100

func (w *walk) accepts(r *rule, value any) bool {
	if r == nil {
		return true
	}
	if w.steps++; w.steps > MaxSteps || r.never {
		return false
	}
	if r.types != nil && !slices.ContainsFunc(r.types, func(name string) bool { return hasType(value, name) }) {
		return false
	}
	ok := w.combinations(r, value)
	for _, choices := range r.choices {
		w.steps += len(choices) / 16
		ok = w.among(choices, value) && ok
	}
	for _, limit := range r.limits {
		ok = ok && limit.allows(value)
	}
	switch value := value.(type) {
	case string:
		w.steps += len(value) / bytesPerStep / 16
		return (r.pattern == nil || w.matches(r.pattern, value)) && (r.format == "" || gojsonschema.FormatCheckers.IsFormat(r.format, value)) && ok
	case []any:
		return w.array(r, value) && ok
	case map[string]any:
		return w.object(r, value) && ok
	}
	return ok
}

func (w *walk) matches(p *pattern.Pattern, text string) bool {
	w.steps += 1 + p.Cost(text)/bytesPerStep
	return w.steps <= MaxSteps && p.MatchString(text)
}

func (w *walk) among(choices []any, value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		w.steps += len(canonical(value)) / 16
		return slices.ContainsFunc(choices, func(choice any) bool { return reflect.DeepEqual(choice, value) })
	}
	return slices.Contains(choices, value)
}

func canonical(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true)) // the value was read from JSON
	return string(data)
}

func (w *walk) combinations(r *rule, value any) bool {
	ok := w.count(r.allOf, value) == len(r.allOf)
	if r.anyOf != nil {
		ok = slices.ContainsFunc(r.anyOf, func(branch *rule) bool { return w.accepts(branch, value) }) && ok
	}
	if r.oneOf != nil {
		ok = w.count(r.oneOf, value) == 1 && ok
	}
	if r.not != nil {
		ok = !w.accepts(r.not, value) && ok
	}
	if r.when != nil {
		branch := r.failing
		if w.accepts(r.when, value) {
			branch = r.then
		}
		ok = w.accepts(branch, value) && ok
	}
	return ok
}

func (w *walk) count(rules []*rule, value any) (accepted int) {
	for _, r := range rules {
		if w.accepts(r, value) {
			accepted++
		}
	}
	return accepted
}

func (r *rule) item(index int) *rule {
	switch {
	case r.tuple == nil:
		return r.items
	case index < len(r.tuple):
		return r.tuple[index]
	}
	return r.additionalItems
}

func (w *walk) array(r *rule, items []any) bool {
	w.steps += len(items) / 16
	ok := r.contains == nil || slices.ContainsFunc(items, func(item any) bool { return w.accepts(r.contains, item) })
	for i, item := range items {
		ok = w.accepts(r.item(i), item) && ok
	}
	if r.uniqueItems && w.steps <= MaxSteps {
		seen := map[string]bool{}
		for _, item := range items {
			text := canonical(item)
			w.steps += 1 + len(text)/16
			seen[text] = true
		}
		ok = ok && len(seen) == len(items)
	}
	return ok
}

func (w *walk) object(r *rule, object map[string]any) bool {
	w.steps += len(r.required) + len(object)*(1+len(r.properties)/64)
	ok := true
	for _, key := range r.required {
		_, present := object[key]
		ok = ok && present
	}
	for key, value := range object {
		property, known := r.properties[key]
		ok = w.accepts(property, value) && ok
		for p, property := range r.patternProperties {
			if w.matches(p, key) {
				known, ok = true, w.accepts(property, value) && ok
			}
		}
		if !known {
			ok = w.accepts(r.additionalProperties, value) && ok
		}
		if r.propertyNames != nil {
			ok = w.accepts(r.propertyNames, key) && ok
		}
		ok = w.accepts(r.dependencies[key], object) && ok
	}
	return ok
}

func hasType(value any, name string) bool {
	switch value := value.(type) {
	case nil:
		return name == "null"
	case bool:
		return name == "boolean"
	case string:
		return name == "string"
	case float64:
		return name == "number" || name == "integer" && value == math.Trunc(value)
	case []any:
		return name == "array"
	}
	return name == "object"
}

func (l limit) allows(value any) bool {
	switch value := value.(type) {
	case string:
		return l.allowsSize("Length", utf8.RuneCountInString(value))
	case []any:
		return l.allowsSize("Items", len(value))
	case map[string]any:
		return l.allowsSize("Properties", len(value))
	case float64:
		switch l.keyword {
		case "minimum":
			return value >= l.bound
		case "maximum":
			return value <= l.bound
		case "exclusiveMinimum":
			return value > l.bound
		case "exclusiveMaximum":
			return value < l.bound
		case "multipleOf":
			return new(big.Rat).Quo(decimal(value), decimal(l.bound)).IsInt()
		}
	}
	return true
}

func (l limit) allowsSize(measure string, size int) bool {
	if l.keyword[len("min"):] != measure {
		return true
	}
	if l.keyword[:len("min")] == "min" {
		return float64(size) >= l.bound
	}
	return float64(size) <= l.bound
}

// decimal is the number as it was written, so that 0.3 is a multiple of 0.1.
func decimal(number float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64))
	return exact
}
