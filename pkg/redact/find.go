package redact

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"evals/pkg/sorting"
)

// Kind is a sort of sensitive value. In upper case it is the name in the placeholder.
type Kind string

// The kinds that Find knows.
const (
	Email      Kind = "email"
	Phone      Kind = "phone"
	Card       Kind = "card"
	IBAN       Kind = "iban"
	NationalID Kind = "national_id"
	Secret     Kind = "secret"
)

// Kinds lists every kind.
var Kinds = []Kind{Email, Phone, Card, IBAN, NationalID, Secret}

// Match is a sensitive value at text[Start:End].
type Match struct {
	Kind       Kind
	Start, End int
	// Value is the same however the value was spaced, escaped or capitalised.
	Value string
}

// Find lists the sensitive values in text, in order and without overlaps. It looks through JSON escapes.
func Find(text string) []Match {
	view := unescape(text)
	s := scanner{text: view.text}
	s.scan()
	matches := disjoint(s.found)
	for i, match := range matches {
		matches[i].Value = canonical(match.Kind, view.text[match.Start:match.End])
		matches[i].Start, matches[i].End = view.source(match.Start), view.source(match.End)
	}
	return matches
}

// disjoint sorts matches and joins those that overlap, so that no part of either is left.
func disjoint(matches []Match) []Match {
	sorting.Sort(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	kept := matches[:0]
	for _, match := range matches {
		if last := len(kept) - 1; last >= 0 && match.Start < kept[last].End {
			kept[last].End = max(kept[last].End, match.End)
		} else {
			kept = append(kept, match)
		}
	}
	return kept
}

func canonical(kind Kind, value string) string {
	switch kind {
	case Secret:
		return value
	case Email:
		return strings.ToLower(value)
	}
	value = strings.ToUpper(keep(value, isAlnum))
	if kind == Phone && len(value) == 11 {
		return strings.TrimPrefix(value, "1") // North American numbers come with and without it
	}
	return value
}

// scanner makes one pass over the words and punctuation of a text. It uses no regular expressions,
// which are many times slower, and each detector looks only a bounded distance from where it is called.
type scanner struct {
	text  string
	found []Match
}

// add records a match and returns its end.
func (s *scanner) add(kind Kind, start, end int) int {
	s.found = append(s.found, Match{Kind: kind, Start: start, End: end})
	return end
}

// at is the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

// skip returns the end of the run of accepted bytes that starts at i.
func (s *scanner) skip(i int, accept func(byte) bool) int {
	for i < len(s.text) && accept(s.text[i]) {
		i++
	}
	return i
}

func (s *scanner) scan() {
	text := s.text
	for i := 0; i < len(text); {
		next := i + 1
		switch c := text[i]; {
		case c == ' ':
		case isAlnum(c):
			for next < len(text) && isAlnum(text[next]) {
				next++
			}
			next = max(next, s.word(i, next))
		case c == '@':
			s.email(i)
		case c == ':' && s.at(i+1) == '/' && s.at(i+2) == '/':
			next = max(next, s.urlPassword(i+len("://")))
		case c == ':' || c == '=':
			next = max(next, s.assignment(i))
		case (c == '+' || c == '(') && (isDigit(s.at(i+1)) || s.at(i+1) == '+'), c == '+' && s.at(i+1) == ' ' && s.at(i-1) <= ' ' && !isDigit(s.at(i-2)) && isDigit(s.at(i+2)):
			next = max(next, s.number(i))
		}
		i = next
	}
}

// word tries the detectors that start at a word, and returns the end of what was found, or 0.
func (s *scanner) word(start, end int) int {
	first, next := s.text[start], s.at(end)
	if isDigit(first) {
		return cmp.Or(s.botToken(start, end), s.letteredID(start, end), s.number(start))
	}
	if end-start >= 15 || next == '-' || next == '_' || next == '.' {
		if found := s.token(start); found > 0 {
			return found
		}
	}
	if end-start == 16 || end-start != 3 && (isDigit(s.at(start+3)) || isDigit(s.at(start+2))) {
		return cmp.Or(s.iban(start), s.letteredID(start, end))
	}
	if next == ' ' && end-start >= 3 {
		return s.introduced(start, end)
	}
	return 0
}

const (
	maxLocalPart = 64
	maxDomain    = 255
	fileSuffixes = " png jpg jpeg gif svg webp avif ico js mjs ts tsx jsx css json yaml yml html service "
)

func (s *scanner) email(at int) {
	start := at
	for at-start < maxLocalPart {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !inAddress(r) && !strings.ContainsRune("._%+", r) && (r != '\'' || !isLetter(s.at(start-2)) || isAlnum(s.at(start-3))) {
			break
		}
		start -= size
	}
	start = at - len(strings.TrimLeft(s.text[start:at], "._%+-'"))
	domain := s.text[at+1 : min(len(s.text), at+1+maxDomain)]
	if end := strings.IndexFunc(domain, func(r rune) bool { return r != '.' && !inAddress(r) }); end >= 0 {
		domain = domain[:end]
	}
	domain, _, _ = strings.Cut(domain, "..")
	domain = strings.TrimRightFunc(domain, func(r rune) bool { return !unicode.IsLetter(r) })
	dot := strings.LastIndexByte(domain, '.')
	if start == at || dot < 1 || s.text[start:at] == "git" {
		return
	}
	top := domain[dot+1:]
	if cut := strings.IndexByte(top, '-'); cut >= 0 && !strings.HasPrefix(top, "xn--") {
		domain, top = domain[:dot+1+cut], top[:cut]
	}
	version := strings.Count(domain, ".") > 1 && isDigit(domain[0]) && isDigit(s.at(at+2+strings.IndexByte(domain, '.')))
	if len(top) >= 2 && !isDigit(top[0]) && !version && !listed(fileSuffixes, strings.ToLower(top)) {
		s.add(Email, start, at+1+len(domain))
	}
}

// inAddress leaves out scripts that are written without spaces, whose words would be taken for part of the address.
func inAddress(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(byte(r)) || r == '-'
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func count(text string, accept func(byte) bool) (n int) {
	for i := range len(text) {
		if accept(text[i]) {
			n++
		}
	}
	return n
}

func keep(text string, accept func(byte) bool) string {
	kept := make([]byte, 0, len(text))
	for i := range len(text) {
		if accept(text[i]) {
			kept = append(kept, text[i])
		}
	}
	return string(kept)
}

// listed reports whether word is in a list that has a space before and after each item.
func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }
