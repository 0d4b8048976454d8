// Package words compares names across the spelling habits of different languages,
// and fits text, which may be anyone's, into a message.
package words

import (
	"slices"
	"strings"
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
func Split(name string) (words []string) {
	for word, rest := firstWord(name); word != ""; word, rest = firstWord(rest) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

func firstWord(name string) (word, rest string) {
	upper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && name[i] >= 'a' && name[i] <= 'z' }
	inWord := func(i int) bool { return lower(i) || upper(i) || name[i] >= '0' && name[i] <= '9' || name[i] >= 0x80 }
	start := 0
	for start < len(name) && !inWord(start) {
		start++
	}
	end := min(start+1, len(name))
	for end < len(name) && inWord(end) && (!upper(end) || upper(end-1) && !lower(end+1)) {
		end++
	}
	return name[start:end], name[end:]
}

// ContainsAny reports whether any of the parts occurs in text, as a word or inside one.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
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
func (l List) In(name string) bool {
	for word, rest := firstWord(name); word != ""; word, rest = firstWord(rest) {
		if l.Has(strings.ToLower(word)) {
			return true
		}
	}
	return false
}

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
