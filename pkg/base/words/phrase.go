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

// Choices lists accepted values for a message.
func Choices(values []string) string {
	const most = 30
	switch {
	case len(values) == 0:
		return "(there are none)"
	case len(values) > most:
		return strings.Join(values[:most], ", ") + ", …"
	}
	return strings.Join(values, ", ")
}

// FirstOf puts at most limit names on one line, and says how many more there are.
func FirstOf(names []string, limit int) string {
	text := Line(strings.Join(names[:min(len(names), limit)], ", "))
	if len(names) > limit {
		text += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return text
}
