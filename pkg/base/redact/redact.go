// Package redact replaces personal data and secrets with typed placeholders such as [EMAIL_1].
// docs/redaction.md says what it finds and what it cannot.
package redact

import (
	"slices"
	"strconv"
	"strings"
)

// Redactor gives one value the same placeholder in everything it redacts. The zero value is ready for use.
type Redactor struct {
	placeholders map[identity]string
	// last is the highest number in use for each kind, counting placeholders that a text already held.
	last map[Kind]int
	// spellings holds values as they were written. One that was known only by its label, such as a
	// password, must also go where it is repeated without the label.
	spellings []spelling
}

type identity struct {
	kind  Kind
	value string
}

type spelling struct {
	identity
	text string
}

const (
	maxSpellings = 100
	minSpelling  = 6
)

// Text redacts plain text.
func Text(text string) string { return new(Redactor).Text(text) }

// JSON redacts text so that it stays valid JSON if it was, also where its strings hold JSON.
func JSON(text string) string { return new(Redactor).JSON(text) }

// Text redacts plain text.
func (r *Redactor) Text(text string) string {
	// A replacement can uncover a value that was joined to it. Going on until nothing is found makes this idempotent.
	for range 4 {
		matches := r.find(text)
		if len(matches) == 0 {
			break
		}
		text = r.replace(text, matches)
	}
	return text
}

func (r *Redactor) replace(text string, matches []Match) string {
	var out strings.Builder
	copied := 0
	for _, match := range matches {
		out.WriteString(text[copied:match.Start])
		out.WriteString(r.placeholder(identity{match.Kind, match.Value}))
		copied = match.End
	}
	out.WriteString(text[copied:])
	return out.String()
}

func (r *Redactor) placeholder(id identity) string {
	if r.placeholders == nil {
		r.placeholders = map[identity]string{}
	}
	if r.placeholders[id] == "" {
		r.reserve(id.kind, r.last[id.kind]+1)
		r.placeholders[id] = "[" + strings.ToUpper(string(id.kind)) + "_" + strconv.Itoa(r.last[id.kind]) + "]"
	}
	return r.placeholders[id]
}

func (r *Redactor) reserve(kind Kind, number int) {
	if r.last == nil {
		r.last = map[Kind]int{}
	}
	r.last[kind] = max(r.last[kind], number)
}

// find is Find, with the repeats of values seen before. It also notes what the text holds, for later calls.
func (r *Redactor) find(text string) []Match {
	for _, held := range Placeholders(text) {
		number, _ := strconv.Atoi(held.Value[len(held.Kind)+2 : len(held.Value)-1])
		r.reserve(held.Kind, number)
	}
	matches := Find(text)
	for _, match := range matches {
		seen := spelling{identity{match.Kind, match.Value}, text[match.Start:match.End]}
		// A password that is a plain word would take that word out of every sentence.
		distinctive := len(seen.text) >= minSpelling && count(seen.text, isLower) < len(seen.text)
		room := len(r.spellings) < maxSpellings || match.Kind == Secret && len(r.spellings) < 2*maxSpellings // a list of phone numbers must not crowd out a password
		if match.Kind != Email && distinctive && room && !slices.Contains(r.spellings, seen) {
			r.spellings = append(r.spellings, seen)
		}
	}
	s := scanner{text: text}
	for _, seen := range r.spellings {
		for from := 0; ; {
			at := strings.Index(text[from:], seen.text)
			if at < 0 {
				break
			}
			start := from + at
			from = start + len(seen.text)
			if s.at(start-1) == '[' && s.at(from) == '_' {
				continue // the password SECRET, in its own placeholder
			}
			if (!isAlnum(s.at(start-1)) || s.at(start-2) == '\\') && s.at(start-1) != '\\' && !isAlnum(s.at(from)) {
				matches = append(matches, Match{seen.kind, start, from, seen.value})
			}
		}
	}
	return disjoint(matches)
}

// Placeholders lists the placeholders in text. The Value of each is the placeholder itself.
func Placeholders(text string) (found []Match) {
	s := scanner{text: text}
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '[')
		if at < 0 {
			return found
		}
		from += at + 1
		digits := s.skip(from, func(c byte) bool { return isUpper(c) || c == '_' })
		end := s.skip(digits, isDigit)
		if end == digits || end-digits > 9 || s.at(end) != ']' || s.at(digits-1) != '_' {
			continue
		}
		if kind := Kind(strings.ToLower(text[from : digits-1])); slices.Contains(Kinds, kind) {
			found = append(found, Match{kind, from - 1, end + 1, text[from-1 : end+1]})
		}
	}
}
