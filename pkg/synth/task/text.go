package task

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"evals/pkg/base/words"
)

// Line formats a line for the user. It stays one line, whatever a model or a file put in it.
func Line(format string, args ...any) string {
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	return indent + words.Line(fmt.Sprintf(format, args...))
}

// clipMiddle shortens text but keeps its end, where a prompt usually has its question.
func clipMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […%d bytes left out…] %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}

// titleOf turns a snake_case name into words.
func titleOf(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}
