package jsonschema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"evals/pkg/base/pattern"
)

// rule is one subschema. Its keywords are already known to have values of the right form.
type rule struct {
	never       bool
	description string
	types       []string
	choices     [][]any // const and enum
	limits      []limit
	pattern     *pattern.Pattern
	format      string

	required             []string
	properties           map[string]*rule
	patternProperties    map[*pattern.Pattern]*rule
	additionalProperties *rule
	propertyNames        *rule
	dependencies         map[string]*rule

	items, additionalItems, contains *rule
	tuple                            []*rule
	uniqueItems                      bool

	allOf, anyOf, oneOf      []*rule
	not, when, then, failing *rule
}

type limit struct {
	keyword string
	bound   float64
}

// inPlace lists the rules that may apply to the same value as r.
func (r *rule) inPlace() []*rule {
	rules := slices.Concat(r.allOf, r.anyOf, r.oneOf, []*rule{r.not, r.when, r.then, r.failing}, slices.Collect(maps.Values(r.dependencies)))
	return slices.DeleteFunc(rules, func(r *rule) bool { return r == nil })
}

// Keywords and formats that say nothing about which values are valid.
const (
	annotations = " $schema $id $comment $defs definitions title description default examples example deprecated readOnly writeOnly" +
		" contentMediaType contentEncoding discriminator propertyOrdering "
	annotationFormats = " int32 int64 float double byte binary password enum "
)

const maxNesting = 100

type builder struct {
	document any
	// targets holds the rule at each reference's pointer; definitions, its rebuilt schema under a number.
	targets     map[string]*rule
	numbers     map[*rule]string
	definitions map[string]any
	depth       int
	problems    []error
}

// build returns the rules of a schema, and the same schema with nothing but keywords that take effect.
func build(document any) (*rule, any, error) {
	b := &builder{document: document, targets: map[string]*rule{}, numbers: map[*rule]string{}, definitions: map[string]any{}}
	root, reference := b.reference("#", "#")
	done := map[*rule]bool{}
	for _, pointer := range slices.Sorted(maps.Keys(b.targets)) {
		if circular(b.targets[pointer], done) {
			b.refuse(pointer, "refers back to itself without going into a property or an item")
			break
		}
	}
	return root, map[string]any{"allOf": []any{reference}, "definitions": b.definitions}, errors.Join(b.problems...)
}

func circular(r *rule, done map[*rule]bool) bool {
	if finished, seen := done[r]; seen {
		return !finished
	}
	done[r] = false
	done[r] = !slices.ContainsFunc(r.inPlace(), func(next *rule) bool { return circular(next, done) })
	return !done[r]
}

func (b *builder) refuse(at, format string, args ...any) {
	b.problems = append(b.problems, fmt.Errorf("%.200s %s", at, fmt.Sprintf(format, args...)))
}

func (b *builder) reference(at, pointer string) (*rule, any) {
	target, known := b.targets[pointer]
	if !known {
		schema, found := resolve(b.document, pointer)
		if !found {
			b.refuse(at, `is %.100q; a reference must lead to a place in the same schema, such as "#/definitions/name"`, pointer)
			return &rule{}, true
		}
		target = &rule{}
		b.targets[pointer], b.numbers[target] = target, strconv.Itoa(len(b.targets))
		b.definitions[b.numbers[target]] = b.fill(target, pointer, schema)
	}
	return target, map[string]any{"$ref": "#/definitions/" + b.numbers[target]}
}

func resolve(value any, pointer string) (any, bool) {
	pointer, err := url.PathUnescape(pointer)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil, false
	}
	for _, step := range steps[1:] {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(list) {
			value = list[index]
		} else if value = object[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]; value == nil {
			return nil, false
		}
	}
	return value, true
}

func (b *builder) one(at string, schema any) (*rule, any) {
	r := &rule{}
	return r, b.fill(r, at, schema)
}

func (b *builder) list(at string, value any) (rules []*rule, rebuilt []any) {
	schemas := as[[]any](b, at, value, "a list of schemas")
	if schemas != nil && len(schemas) == 0 {
		b.refuse(at, "must not be empty")
	}
	for i, schema := range schemas {
		r, copied := b.one(at+"/"+strconv.Itoa(i), schema)
		rules, rebuilt = append(rules, r), append(rebuilt, copied)
	}
	return rules, rebuilt
}

func (b *builder) named(at string, value any) (map[string]*rule, any) {
	schemas := as[map[string]any](b, at, value, "a mapping of names to schemas")
	rules, rebuilt := map[string]*rule{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		schema := schemas[name]
		if keys, isList := schema.([]any); isList && strings.HasSuffix(at, "/dependencies") {
			schema = map[string]any{"required": keys}
		}
		rules[name], rebuilt[name] = b.one(at+"/"+name, schema)
	}
	return rules, rebuilt
}

func (b *builder) texts(at string, value any) (texts []string) {
	for _, item := range as[[]any](b, at, value, "a list of strings") {
		texts = append(texts, as[string](b, at, item, "a list of strings"))
	}
	return texts
}

func (b *builder) pattern(at, source string) *pattern.Pattern {
	compiled, err := pattern.Compile(source)
	if err != nil {
		b.refuse(at, "cannot be used: %v", err)
	}
	return compiled
}

func as[T any](b *builder, at string, value any, wanted string) T {
	typed, ok := value.(T)
	if !ok {
		b.refuse(at, "must be %s, not %s", wanted, describe(value))
	}
	return typed
}

func (b *builder) fill(r *rule, at string, schema any) any {
	if accepts, isBool := schema.(bool); isBool {
		r.never = !accepts
		return accepts
	}
	if b.depth++; b.depth > maxNesting {
		b.refuse(at, "is nested deeper than the limit of %d", maxNesting)
		schema = map[string]any{}
	}
	keywords := as[map[string]any](b, at, schema, "a schema (a mapping, true or false)")
	r.description, _ = keywords["description"].(string)
	rebuilt := map[string]any{}
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		format, _ := keywords[keyword].(string)
		skip := keyword == "$ref" || strings.HasPrefix(keyword, "x-") || strings.Contains(annotations, " "+keyword+" ") ||
			keyword == "format" && strings.Contains(annotationFormats, " "+format+" ")
		if !skip {
			rebuilt[keyword] = b.keyword(r, at+"/"+keyword, keyword, keywords[keyword])
		}
	}
	// Draft-07 ignores whatever stands beside a reference. Inside allOf, both take effect.
	if pointer, refers := keywords["$ref"]; refers {
		target, reference := b.reference(at+"/$ref", fmt.Sprint(pointer))
		others, _ := rebuilt["allOf"].([]any)
		r.allOf, rebuilt["allOf"] = append(r.allOf, target), append(others, reference)
	}
	b.depth--
	return rebuilt
}

// keyword records one keyword in r, and returns its value for the rebuilt schema.
func (b *builder) keyword(r *rule, at, keyword string, value any) any {
	switch keyword {
	case "type":
		if name, isOne := value.(string); isOne {
			value = []any{name}
		}
		r.types = b.texts(at, value)
		if len(r.types) == 0 || slices.ContainsFunc(r.types, func(name string) bool { return typeInWords(name) == "" }) {
			b.refuse(at, `must name one or more of object, array, string, number, integer, boolean, "null"; got %q`, r.types)
		}
	case "const":
		r.choices = append(r.choices, []any{value})
	case "enum":
		if r.choices = append(r.choices, as[[]any](b, at, value, "a list")); describe(value) == emptyList {
			b.refuse(at, "must not be empty")
		}
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		r.limits = append(r.limits, limit{keyword, as[float64](b, at, value, "a number")})
	case "pattern":
		r.pattern = b.pattern(at, as[string](b, at, value, "a string"))
	case "format":
		if r.format = as[string](b, at, value, "a string"); !gojsonschema.FormatCheckers.Has(r.format) {
			b.refuse(at, "is %s, which would not be checked; use a pattern, or one of date, time, date-time, email, hostname, ipv4, ipv6, uri, uuid", describe(value))
		}
	case "required":
		r.required = b.texts(at, value)
	case "uniqueItems":
		r.uniqueItems = as[bool](b, at, value, "true or false")
	case "properties":
		r.properties, value = b.named(at, value)
	case "dependencies":
		r.dependencies, value = b.named(at, value)
	case "patternProperties":
		var rules map[string]*rule
		rules, value = b.named(at, value)
		r.patternProperties = map[*pattern.Pattern]*rule{}
		for source, property := range rules {
			r.patternProperties[b.pattern(at, source)] = property
		}
	case "items":
		if _, isTuple := value.([]any); isTuple {
			r.tuple, value = b.list(at, value)
		} else {
			r.items, value = b.one(at, value)
		}
	case "allOf":
		r.allOf, value = b.list(at, value)
	case "anyOf":
		r.anyOf, value = b.list(at, value)
	case "oneOf":
		r.oneOf, value = b.list(at, value)
	default:
		if slot := r.slot(keyword); slot != nil {
			*slot, value = b.one(at, value)
		} else {
			b.refuse(at, "is not a draft-07 keyword, and would be ignored%s", replacement(keyword))
		}
	}
	return value
}

// slot is the field for a keyword whose value is one schema.
func (r *rule) slot(keyword string) **rule {
	return map[string]**rule{
		"additionalProperties": &r.additionalProperties, "propertyNames": &r.propertyNames,
		"additionalItems": &r.additionalItems, "contains": &r.contains,
		"not": &r.not, "if": &r.when, "then": &r.then, "else": &r.failing,
	}[keyword]
}

func replacement(keyword string) string {
	return map[string]string{
		"prefixItems":           "; give items a list of schemas",
		"unevaluatedProperties": "; use additionalProperties",
		"unevaluatedItems":      "; use additionalItems",
		"dependentRequired":     "; use dependencies",
		"dependentSchemas":      "; use dependencies",
		"nullable":              `; add "null" to type`,
	}[keyword]
}
