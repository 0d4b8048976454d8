package finalize

import (
	"bytes"
	"fmt"
	"strings"

	"evals/pkg/base/lists"
)

// page collects Markdown. Every string that it formats is escaped, unless it is markup already.
type page struct{ bytes.Buffer }

// markup is text that is safe to write as it is.
type markup string

// line writes one line.
func (p *page) line(format string, args ...any) {
	p.WriteString(string(markupf(format, args...)))
	p.WriteByte('\n')
}

// block writes a line that stands apart from what precedes it.
func (p *page) block(format string, args ...any) {
	p.gap()
	p.line(format, args...)
	p.gap()
}

func (p *page) gap() {
	if p.Len() > 0 && !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.WriteByte('\n')
	}
}

// field writes a labelled list item, if there is a value.
func (p *page) field(label markup, value string) {
	if strings.TrimSpace(value) != "" {
		p.line("- **%s:** %s", label, value)
	}
}

func (p *page) tableHead(columns ...string) {
	fmt.Fprintf(p, "| %s |\n%s|\n", strings.Join(columns, " | "), strings.Repeat("|---", len(columns)))
}

func markupf(format string, args ...any) markup {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	return markup(fmt.Sprintf(format, args...))
}

func oneLine(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0x7f && r <= 0x9f || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text))
}

// escape keeps text on its line and in its cell, and lets it open no link, image, tag or emphasis.
// The report never starts a line with such text, so markers of headings and lists are harmless.
func escape(text string) string {
	text = oneLine(text)
	var out strings.Builder
	out.Grow(len(text))
	for i := range len(text) {
		switch text[i] {
		case '\\', '|', '[', ']', '<', '*', '`', '~':
			out.WriteByte('\\')
		case '_':
			if i == 0 || i == len(text)-1 || !alphanumeric(text[i-1]) || !alphanumeric(text[i+1]) {
				out.WriteByte('\\')
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func alphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// code sets text as a code span, with a fence longer than any run of backticks inside it.
func code(text string) markup {
	text = oneLine(text)
	if text == "" {
		return "_none_"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return markup(fence + text + fence)
}

func codes(texts []string, separator string) markup {
	return markup(strings.Join(lists.Map(texts, func(text string) string { return string(code(text)) }), separator))
}
