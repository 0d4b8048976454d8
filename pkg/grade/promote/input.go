package promote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/lists"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/template"
)

// inputOf recovers what the product was given from what it told its model, so that it does not get its instructions twice.
func inputOf(b *bundle.Bundle, e *exchange) (input, turns jsontext.Value, err error) {
	row := e.Row
	if len(row.Steps) > 0 {
		row = row.Steps[0]
	}
	var firsts []string
	for _, other := range e.others {
		if said := saidIn(other); other.CallSiteID == row.CallSiteID && len(said) > 0 {
			firsts = append(firsts, said[0])
		}
	}
	site := cmp.Or(b.Site(row.CallSiteID), &bundle.Site{})
	said := lists.Map(saidIn(row), func(text string) any { return withoutInstructions(text, site, lists.Unique(firsts)) })
	switch len(said) {
	case 0:
		err = fmt.Errorf("%s has no input to make a case of; give one with --input", e.origin)
	case 1:
		input, err = json.Marshal(said[0], json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	default:
		turns, err = json.Marshal(said, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	}
	return input, turns, err
}

func saidIn(row llm.Row) (said []string) {
	for _, message := range row.Messages {
		if message.Role == llm.RoleUser && message.Content != "" {
			said = append(said, message.Content)
		}
	}
	if said == nil && row.Input != "" {
		return []string{row.Input}
	}
	return said
}

// withoutInstructions gives the values in the slots of the site's template: one as text, and several by their names.
// Failing that, it drops the lines that the site's prompts have, and those with which all its calls start or end.
func withoutInstructions(text string, site *bundle.Site, others []string) any {
	prompts := []string{site.UserPrompt, site.SystemPrompt, site.ObservedPrompt}
	for _, prompt := range prompts {
		slots, _ := template.Slots(prompt, text)
		if len(slots) == 1 && slots[0].Value != "" {
			return slots[0].Value
		}
		named := map[string]string{}
		for i, slot := range slots {
			if old, taken := named[slot.Name]; slot.Name == "" || taken && old != slot.Value {
				slot.Name = fmt.Sprint(cmp.Or(slot.Name, "value"), "_", i+1)
			}
			named[slot.Name] = slot.Value
		}
		if len(named) > 1 {
			return named
		}
	}
	written := lists.Map(strings.Split(strings.Join(prompts, "\n"), "\n"), strings.TrimSpace)
	others = slices.DeleteFunc(slices.Clone(others), func(other string) bool { return other == text })
	shared := func(line string) bool {
		return len(others) >= 2 && !slices.ContainsFunc(others, func(other string) bool { return !slices.Contains(strings.Split(other, "\n"), line) })
	}
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) != "" && slices.Contains(written, strings.TrimSpace(line))
	})
	for len(lines) > 0 && shared(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && shared(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), text)
}
