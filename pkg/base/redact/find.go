package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is a sort of sensitive value. In upper case it is the name in the placeholder.
type Kind string

// The kinds that Find knows.
const (
	Email       Kind = "email"
	Phone       Kind = "phone"
	Card        Kind = "card"
	IBAN        Kind = "iban"
	BankAccount Kind = "bank_account"
	NationalID  Kind = "national_id"
	Secret      Kind = "secret"
)

// Kinds lists every kind.
var Kinds = []Kind{Email, Phone, Card, IBAN, BankAccount, NationalID, Secret}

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
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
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

// skipBack returns the start of the run of those bytes that ends at i.
func (s *scanner) skipBack(i int, set string) int {
	for limit := max(0, i-maxLookBack); i > limit && strings.IndexByte(set, s.text[i-1]) >= 0; {
		i--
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
		case c == ',' && isQuote(s.at(i-1)):
			next = max(next, s.argument(i))
		case c == '>':
			next = max(next, s.element(i))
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
	if first == 'p' && s.at(start-1) == '-' && s.at(start-2) == ' ' {
		if found := s.flagged(start + 1); found > 0 {
			return found
		}
	}
	if end-start >= 15 || next == '-' || next == '_' || next == '.' {
		if found := s.token(start); found > 0 {
			return found
		}
	}
	if end-start == 16 || end-start != 3 && (isDigit(s.at(start+3)) || isDigit(s.at(start+2))) {
		return cmp.Or(s.iban(start), s.letteredID(start, end))
	}
	if next == ' ' && (end-start >= 3 || s.at(start-1) == '-') {
		return s.introduced(start, end)
	}
	return 0
}
