package redact

import "strings"

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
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

// fits compares text with a mask in which A is a capital and 9 a digit.
func fits(text, mask string) bool {
	for i := 0; len(text) == len(mask) && i < len(mask); i++ {
		if c, m := text[i], mask[i]; c != m && (m != 'A' || !isUpper(c)) && (m != '9' || !isDigit(c)) {
			return false
		}
	}
	return len(text) == len(mask)
}
