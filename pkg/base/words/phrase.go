package words

import (
	"fmt"
	"strings"
	"unicode"
)

// Line makes text one line that cannot steer a terminal, or a CI runner that reads commands in its log.
func Line(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.NewReplacer("##[", "## [", "##vso[", "## vso[").Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// Clip shortens text to so many characters, and shows that it did.
func Clip(text string, characters int) string {
	for offset := range text {
		if characters--; characters < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}

// Count gives a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
