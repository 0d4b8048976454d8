// Package words compares names across the spelling habits of different languages.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Fold drops letter case, separators and an "Async" suffix: CreateAsync, create and _create are one name.
func Fold(name string) string {
	var buffer [64]byte
	folded := buffer[:0]
	for i := range len(name) {
		switch c := name[i]; {
		case c >= 'A' && c <= 'Z':
			folded = append(folded, c+'a'-'A')
		case c != '_' && c != '-' && c != '@' && c != '#':
			folded = append(folded, c)
		}
	}
	if cut := len(folded) - len("async"); cut > 0 && string(folded[cut:]) == "async" {
		folded = folded[:cut]
	}
	if string(folded) == name {
		return name
	}
	return string(folded)
}

// Split gives the lower-case words of a name: visionLLMClient has vision, llm and client.
func Split(name string) []string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }) && name != "" {
		return []string{name}
	}
	var words []string
	runes, start := []rune(name), 0
	for i := 0; i <= len(runes); i++ {
		separator := i == len(runes) || !unicode.IsLetter(runes[i]) && !unicode.IsDigit(runes[i])
		hump := !separator && i > start && unicode.IsUpper(runes[i]) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if (separator || hump) && i > start {
			words = append(words, strings.ToLower(string(runes[start:i])))
		}
		if separator {
			start = i + 1
		} else if hump {
			start = i
		}
	}
	return words
}

// List is lower-case words with white space between them. Being a constant, it costs nothing at start-up.
type List string

// Has reports whether the word is in the list.
func (l List) Has(word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(string(l[from:]), word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || l[start-1] <= ' ') && (end == len(l) || l[end] <= ' ') {
			return true
		}
		from = end
	}
	return false
}

// In reports whether any of a name's words is in the list.
func (l List) In(name string) bool { return slices.ContainsFunc(Split(name), l.Has) }

// All returns the list's words.
func (l List) All() []string { return strings.Fields(string(l)) }

// Matches reports whether the folded name is in the list, whose words may start or end with "*".
func (l List) Matches(name string) bool {
	name = Fold(name)
	for pattern := range strings.FieldsSeq(string(l)) {
		rest, anyStart := strings.CutPrefix(pattern, "*")
		core, anyEnd := strings.CutSuffix(rest, "*")
		if name == core || anyStart && strings.HasSuffix(name, core) || anyEnd && strings.HasPrefix(name, core) ||
			anyStart && anyEnd && strings.Contains(name, core) {
			return true
		}
	}
	return false
}
