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

func unescape(text string) view {
	var v view
	var decoded []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != '\\' && c != '%' && c != 0xC2 && c != 0xE2 {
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

// escaped decodes the escape or typographic separator at the start of text. Its size is 0 if there is none.
func escaped(text string) (r rune, size int) {
	switch text[0] {
	case '%':
		if at := strings.Index(" %40 %20 %2B %3D", " "+text[:min(3, len(text))]); at >= 0 && len(text) >= 3 && text[1] != ' ' {
			return rune("@ +="[at/4]), 3
		}
		return 0, 0
	case '\\':
		rest := strings.TrimLeft(text, `\`)
		size = len(text) - len(rest)
		if rest == "" {
			return '\\', size
		}
		if at := strings.IndexByte(`nrtbf"/'`, rest[0]); at >= 0 {
			return rune("\n\r\t\b\f\"/'"[at]), size + 1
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

// plain maps the spaces and hyphens that typesetting puts inside numbers to their ASCII forms.
func plain(r rune) rune {
	switch r {
	case '\u00a0', '\u2009', '\u202f':
		return ' '
	case '\u2010', '\u2011', '\u2012', '\u2013':
		return '-'
	}
	return r
}
