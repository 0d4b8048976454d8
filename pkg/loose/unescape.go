package loose

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// unescape resolves the escapes of JSON, Python and JavaScript. One that is cut off is dropped.
func unescape(text string) string {
	next := strings.IndexByte(text, '\\')
	if next < 0 {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for ; next >= 0; next = strings.IndexByte(text, '\\') {
		plain.WriteString(text[:next])
		if next+1 == len(text) {
			return plain.String()
		}
		code := text[next+1]
		text = text[next+2:]
		switch code {
		case '"', '\\', '/', '\'', '`':
			plain.WriteByte(code)
		case 'n', 't', 'r', 'b', 'f':
			plain.WriteByte("\n\t\r\b\f"[strings.IndexByte("ntrbf", code)])
		case 'x', 'u', 'U':
			var char rune
			char, text = hexRune(text, 2<<strings.IndexByte("xuU", code))
			if utf16.IsSurrogate(char) && strings.HasPrefix(text, `\u`) {
				if low, rest := hexRune(text[2:], 4); utf16.IsSurrogate(low) {
					char, text = utf16.DecodeRune(char, low), rest
				}
			}
			if char >= 0 {
				plain.WriteRune(char)
			}
		default:
			plain.WriteByte('\\')
			plain.WriteByte(code)
		}
	}
	plain.WriteString(text)
	return plain.String()
}

// hexRune reads a code point of so many digits. It is negative if they are not there.
func hexRune(text string, digits int) (char rune, rest string) {
	if len(text) < digits {
		return -1, ""
	}
	code, err := strconv.ParseUint(text[:digits], 16, 31)
	if err != nil {
		return -1, text
	}
	return rune(code), text[digits:]
}
