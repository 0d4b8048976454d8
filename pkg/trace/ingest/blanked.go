package ingest

import (
	"regexp"
	"sync"

	"evals/pkg/llm"
)

var placeholders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\s*([<\[_]+(redacted|pii|masked|hidden|filtered|scrubbed)[\w ':-]*[>\]_]|redacted|\*{3,}|[0-9a-f]{40,}|\S*\*+\S*@\S+))+\s*$`)
})

// Blanked reports whether the exporter replaced all of a call's text, which leaves nothing to grade.
func Blanked(c *llm.Call) bool {
	blanked, texts := countBlanked(c)
	return blanked > 0 && blanked == texts
}

// countBlanked counts a call's texts, and those that the exporter replaced with a placeholder.
func countBlanked(c *llm.Call) (blanked, texts int) {
	for _, message := range append([]llm.Message{{Content: c.System}, {Content: c.Output}}, c.Messages...) {
		if message.Content != "" {
			if texts++; isBlanked(message.Content) {
				blanked++
			}
		}
	}
	return blanked, texts
}

// isBlanked reports whether text is nothing but an exporter's placeholders.
func isBlanked(text string) bool {
	const longest = 200
	return len(text) <= longest && placeholders().MatchString(text)
}
