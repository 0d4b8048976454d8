package redact

import (
	"strings"
	"sync"
)

// StatedIn returns a Redactor's Keep for the values that a grader or a prompt itself states. A judge who is told the
// right phone number must be able to see it in the reply. Text is called once, when there is first a value to look for.
func StatedIn(text func() string) func(Match) bool {
	type index struct {
		text, squeezed string
		values         map[identity]bool
	}
	read := sync.OnceValue(func() index {
		in := index{text: text(), values: map[identity]bool{}}
		in.squeezed = canonical(Address, in.text)
		for _, match := range Find(in.text) {
			in.values[identity{match.Kind, match.Value}] = true
		}
		return in
	})
	return func(match Match) bool {
		const subscriberDigits = 9 // what a number keeps with or without its country
		switch in, value := read(), strings.ToLower(match.Value); {
		case in.values[identity{match.Kind, match.Value}]:
			return true
		case match.Kind == Phone:
			return strings.Contains(in.squeezed, value[max(0, len(value)-subscriberDigits):])
		case match.Kind == Name || match.Kind == BirthDate || match.Kind == Email || len(value) < minDigits:
			return false
		case match.Kind == Secret || match.Kind == OneTime:
			return strings.Contains(in.text, match.Value)
		default:
			return strings.Contains(in.squeezed, value)
		}
	}
}
