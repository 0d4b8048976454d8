package redact

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// view is a text with its escapes decoded, at whatever depth of nesting, and a way back to the source.
// A run of backslashes is one unit with what it escapes, so a replacement never cuts an escape in two.
type view struct {
	text   string
	shifts []shift
}

// shift says that the view from this offset on is that many bytes earlier than the source.
type shift struct{ from, by int }

func (v view) source(offset int) int {
	after := sort.Search(len(v.shifts), func(i int) bool { return v.shifts[i].from > offset })
	if after == 0 {
		return offset
	}
	return offset + v.shifts[after-1].by
}

var startsEscape = [256]bool{'\\': true, '%': true, '&': true, 0xC2: true, 0xE2: true, 0xEF: true}

func unescape(text string) view {
	var v view
	var decoded []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if !startsEscape[text[i]] {
			continue
		}
		r, size := escaped(text[i:])
		if size == 0 {
			continue
		}
		if decoded == nil {
			decoded = make([]byte, 0, len(text))
		}
		decoded = utf8.AppendRune(append(decoded, text[copied:i]...), r)
		copied = i + size
		v.shifts = append(v.shifts, shift{len(decoded), copied - len(decoded)})
		i = copied - 1
	}
	if v.text = text; copied > 0 {
		v.text = string(append(decoded, text[copied:]...))
	}
	return v
}

// webEscapes are those of URLs and HTML that hide a value or its label.
var webEscapes = []struct {
	text    string
	meaning rune
}{{"%40", '@'}, {"%20", ' '}, {"%2B", '+'}, {"%3D", '='}, {"&#64;", '@'}, {"&#x40;", '@'}, {"&quot;", '"'}, {"&#34;", '"'}, {"&nbsp;", ' '}}

// escaped decodes the escape or typographic separator at the start of text. Its size is 0 if there is none.
func escaped(text string) (r rune, size int) {
	switch text[0] {
	case '%', '&':
		for _, escape := range webEscapes {
			if strings.HasPrefix(text, escape.text) {
				return escape.meaning, len(escape.text)
			}
		}
		return 0, 0
	case '\\':
		rest := strings.TrimLeft(text, `\`)
		size = len(text) - len(rest)
		if rest == "" {
			return '\\', size
		}
		if at := strings.IndexByte(`nrtbf"/'_`, rest[0]); at >= 0 {
			return rune("\n\r\t\b\f\"/'_"[at]), size + 1 // Markdown escapes "_"
		}
		if len(rest) >= 5 && rest[0] == 'u' {
			if code, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
				return plain(rune(code)), size + 5
			}
		}
		return '\\', size
	}
	if r, size = utf8.DecodeRuneInString(text); plain(r) == r {
		return 0, 0
	}
	return plain(r), size
}

// plain maps the spaces and hyphens that typesetting puts inside numbers, and full-width characters, to their ASCII forms.
func plain(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	switch r {
	case '\u00a0', '\u2009', '\u202f':
		return ' '
	case '\u2010', '\u2011', '\u2012', '\u2013':
		return '-'
	}
	return r
}
