package prompt

import (
	"regexp"
	"strings"
	"unicode"
)

// mostQuotedWords bounds the search, since a judge may copy a whole reply.
const mostQuotedWords = 200

// unquoted follows the reason for a failure whose quotation was made up or garbled.
const unquoted = " (The words that the judge quoted are not in the row.)"

// findQuote returns a quotation as the text spells it. Models change letter case, spacing, quotation marks and
// Markdown when they copy, so only the words must agree. Of one with gaps, every piece must be there, and the longest is returned.
func findQuote(text, quote string) (found string, ok bool) {
	if quote = strings.TrimSpace(quote); strings.Contains(text, quote) {
		return quote, true
	}
	for piece := range strings.SplitSeq(strings.ReplaceAll(quote, "…", "..."), "...") {
		words := strings.FieldsFunc(piece, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
		if len(words) == 0 {
			continue
		}
		const gap = `[^\pL\pN]`
		words = words[:min(len(words), mostQuotedWords)]
		match := regexp.MustCompile(`(?i)(?:^|` + gap + `)(` + strings.Join(words, gap+"+") + `)(?:$|` + gap + `)`).FindStringSubmatch(text)
		if match == nil {
			return "", false
		}
		if len(match[1]) > len(found) {
			found = strings.Clone(match[1])
		}
	}
	return found, found != ""
}
