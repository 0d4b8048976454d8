package jsonschema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"
)

const emptyList = "an empty list"

// explain rewords gojsonschema's errors, and drops those that only say that a part below has failed.
func (s *Schema) explain(problems []gojsonschema.ResultError) []Violation {
	var violations []Violation
	inAlternatives := map[string]bool{}
	for i, problem := range problems {
		place := problem.Context().String("\x00")
		switch problem.Type() {
		case "number_all_of", "condition_then", "condition_else", "invalid_property_name":
			continue
		case "number_any_of", "number_one_of":
			// The errors of the closest alternative follow, unless the fault is that several fit.
			if i+1 < len(problems) && problems[i+1].Type() != "number_all_of" && strings.HasPrefix(problems[i+1].Context().String("\x00"), place) {
				inAlternatives[place] = true
				continue
			}
		}
		violations = append(violations, s.violation(problem, strings.Split(place, "\x00")[1:], inAlternatives[place]))
	}
	slices.SortStableFunc(violations, func(a, b Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(violations, func(a, b Violation) bool { return a.Message == b.Message })
}

func (s *Schema) violation(problem gojsonschema.ResultError, path []string, inAlternatives bool) Violation {
	details, field, got := problem.Details(), fieldName(path), describe(problem.Value())
	key, _ := details["property"].(string)
	keyPath := append(slices.Clip(path), key)
	var message string
	switch problem.Type() {
	case "required":
		message = fieldName(keyPath) + " is missing" + s.accepted(keyPath) + s.description(keyPath)
		if inAlternatives {
			message += s.otherRequirements(path, key)
		}
	case "additional_property_not_allowed":
		known := gather(s.rulesAt(path), func(r *rule) []string { return slices.Sorted(maps.Keys(r.properties)) })
		message = fieldName(keyPath) + " is not a known key"
		if len(known) > 0 {
			message += "; the keys here are " + strings.Join(known, ", ")
		}
		return Violation{Path: keyPath, OnKey: true, Message: message}
	case "invalid_type":
		types := strings.Split(strings.Trim(fmt.Sprint(details["expected"]), "[]"), ",")
		if inAlternatives {
			types = gather(s.rulesAt(path), func(r *rule) []string { return r.types })
		}
		for i, name := range types {
			types[i] = typeInWords(name)
		}
		message = fmt.Sprintf("%s must be %s, not %s", field, strings.Join(types, " or "), got)
	case "false":
		message = field + " is not allowed here" + s.description(path)
	case "number_not":
		message = fmt.Sprintf("%s must not be %s of this form%s", field, got, s.description(path))
	case "number_one_of":
		message = field + " fits more than one of the alternatives; exactly one must" + s.description(path)
	case "pattern":
		message = fmt.Sprintf("%s must match %v%s, not %s", field, details["pattern"], s.description(path), got)
		if fmt.Sprint(details["pattern"]) == `\S` {
			message = field + " must not be blank"
		}
	default:
		message = field + " " + requirement(problem, got)
	}
	return Violation{Path: path, Message: message}
}

func requirement(problem gojsonschema.ResultError, got string) string {
	details := problem.Details()
	bound := cmp.Or(details["min"], details["max"])
	switch kind := problem.Type(); kind {
	case "enum":
		return fmt.Sprintf("must be one of %.400s; got %s", details["allowed"], got)
	case "const":
		return fmt.Sprintf("must be %.200s, not %s", details["allowed"], got)
	case "format":
		return fmt.Sprintf("must have the format %s, not %s", details["format"], got)
	case "multiple_of":
		return fmt.Sprintf("must be a multiple of %v, not %s", details["multiple"], got)
	case "number_gte", "number_gt", "number_lte", "number_lt":
		relation := map[string]string{"number_gte": "at least", "number_gt": "above", "number_lte": "at most", "number_lt": "below"}[kind]
		return fmt.Sprintf("must be %s %v, not %s", relation, bound, got)
	case "string_gte", "string_lte", "array_min_items", "array_max_items", "array_min_properties", "array_max_properties":
		relation := "at most"
		if details["min"] != nil {
			relation = "at least"
		}
		size, unit := measure(problem.Value())
		if fmt.Sprint(bound) != "1" {
			unit += "s"
		}
		return fmt.Sprintf("must have %s %v %s, not %d", relation, bound, unit, size)
	case "unique":
		return fmt.Sprintf("must not repeat an item; [%v] and [%v] are the same", details["i"], details["j"])
	}
	return "is not valid: " + problem.Description()
}

func measure(value any) (size int, unit string) {
	switch value := value.(type) {
	case []any:
		return len(value), "item"
	case map[string]any:
		return len(value), "key"
	}
	return len([]rune(fmt.Sprint(value))), "character"
}

// rulesAt lists the rules that describe the value at path, in whichever branch.
func (s *Schema) rulesAt(path []string) []*rule {
	rules := expand([]*rule{s.root})
	for _, step := range path {
		var below []*rule
		for _, r := range rules {
			below = append(below, cmp.Or(r.properties[step], r.additionalProperties))
			if index, err := strconv.Atoi(step); err == nil && index >= 0 {
				below = append(below, r.item(index))
			}
		}
		rules = expand(below)
	}
	return rules
}

func expand(queue []*rule) (rules []*rule) {
	seen := map[*rule]bool{nil: true}
	for ; len(queue) > 0; queue = queue[1:] {
		if r := queue[0]; !seen[r] {
			seen[r], rules = true, append(rules, r)
			queue = append(queue, slices.Concat(r.allOf, r.anyOf, r.oneOf, []*rule{r.then, r.failing})...)
		}
	}
	return rules
}

// gather joins what each rule says, without repeats.
func gather(rules []*rule, of func(*rule) []string) (all []string) {
	seen := map[string]bool{"": true}
	for _, r := range rules {
		for _, text := range of(r) {
			if !seen[text] {
				seen[text], all = true, append(all, text)
			}
		}
	}
	return all
}

func (s *Schema) description(path []string) string {
	if all := gather(s.rulesAt(path), func(r *rule) []string { return []string{r.description} }); len(all) > 0 {
		return fmt.Sprintf(" (%.200s)", strings.Join(strings.Fields(strings.TrimSuffix(all[0], ".")), " "))
	}
	return ""
}

func (s *Schema) accepted(path []string) string {
	values := gather(s.rulesAt(path), func(r *rule) (values []string) {
		for _, choice := range slices.Concat(r.choices...) {
			values = append(values, canonical(choice))
		}
		return values
	})
	if len(values) == 0 {
		return ""
	}
	return fmt.Sprintf("; it accepts %.400s", strings.Join(values, ", "))
}

// otherRequirements names the keys that would do instead of the missing one.
func (s *Schema) otherRequirements(path []string, missing string) string {
	others := gather(s.rulesAt(path), func(r *rule) (keys []string) {
		branches := slices.Concat(r.anyOf, r.oneOf)
		if !slices.ContainsFunc(branches, func(branch *rule) bool { return slices.Contains(branch.required, missing) }) {
			return nil
		}
		for _, branch := range branches {
			if !slices.Contains(branch.required, missing) {
				keys = append(keys, strings.Join(branch.required, " with "))
			}
		}
		return keys
	})
	if len(others) == 0 {
		return ""
	}
	return "; give it, or " + strings.Join(others, ", or ")
}

func typeInWords(name string) string {
	return map[string]string{
		"object": "a mapping", "array": "a list", "string": "a string", "number": "a number",
		"integer": "a whole number", "boolean": "true or false", "null": "null",
	}[name]
}

func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.60q", value)
	case map[string]any:
		return "a mapping"
	case []any:
		if len(value) == 0 {
			return emptyList
		}
		return "a list"
	}
	return fmt.Sprint(value)
}
