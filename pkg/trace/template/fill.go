package template

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/pattern"
)

var namedSlot = pattern.Lazy(`^(?:\{\{\s*([A-Za-z_][\w.]*)\s*\}\}|[$#]?\{([A-Za-z_][\w.]*)\})$`)

// slotName is the same for {x}, ${x} and {{ x }}. Any other slot goes by its whole mark.
func slotName(mark string) (name string, named bool) {
	if found := namedSlot().FindStringSubmatch(mark); found != nil {
		return found[1] + found[2], true
	}
	return mark, false
}

// needsSlots reports whether an edited template needs anything from the prompt that it replaces.
func needsSlots(template, edited string) bool {
	known := slotPattern().FindAllString(template, -1)
	return slices.ContainsFunc(slotPattern().FindAllString(edited, -1), func(mark string) bool {
		_, named := slotName(mark)
		return named || slices.Contains(known, mark)
	})
}

// ErrNoFit says that a prompt was not made from the template.
var ErrNoFit = errors.New("its prompt does not fit the site's template")

// Refill gives the edited template, with what the prompt has in the slots of the template that it was made from.
// Slots that share a name are taken in their order.
func Refill(template, prompt, edited string) (string, error) {
	if !needsSlots(template, edited) {
		return edited, nil
	}
	slots, found := Slots(template, prompt)
	if !found {
		return "", ErrNoFit
	}
	values := map[string][]string{}
	for i, mark := range slotPattern().FindAllString(strings.TrimSpace(template), -1) {
		name, _ := slotName(mark)
		values[name] = append(values[name], slots[i].Value)
	}
	var err error
	filled := slotPattern().ReplaceAllStringFunc(edited, func(mark string) string {
		name, named := slotName(mark)
		left := values[name]
		if left == nil {
			if named {
				err = fmt.Errorf("the site's template has no slot %s", mark)
			}
			return mark
		}
		if len(left) > 1 {
			values[name] = left[1:]
		}
		return left[0]
	})
	return filled, err
}
