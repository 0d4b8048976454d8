package redact

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

// JSON redacts text so that it stays valid JSON if it was, also where its strings hold JSON.
// Only the tokens that change are rewritten; a number that is redacted becomes a string.
func (r *Redactor) JSON(text string) string {
	if len(r.find(text)) == 0 {
		return text
	}
	if !jsontext.Value(text).IsValid(lenient()...) {
		return r.Text(text)
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient()...)
	var out []byte
	copied, key := 0, ""
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil { // the end, since the text is valid
			return string(append(out, text[copied:]...))
		}
		if kind := token.Kind(); kind != '"' && kind != '0' {
			continue
		}
		value, label := token.String(), key
		if container, read := decoder.StackIndex(decoder.StackDepth()); container == '{' && read%2 == 1 {
			key, label = value, ""
		}
		if changed := r.Field(label, value); changed != value {
			start = len(text) - len(strings.TrimLeft(text[start:], " \t\r\n,:"))
			out, _ = jsontext.AppendQuote(append(out, text[copied:start]...), changed) // its only error says that invalid UTF-8 was replaced
			copied = int(decoder.InputOffset())
		}
	}
}

// Field redacts a value that is stored under key, which may be all that shows it to be a secret or a phone number.
func (r *Redactor) Field(key, value string) string {
	if trimmed := strings.TrimSpace(value); trimmed != "" && strings.IndexByte(`{["`, trimmed[0]) >= 0 && (key == "" || jsontext.Value(value).IsValid(lenient()...)) {
		return r.JSON(value)
	}
	if key != "" {
		text := labelled(key, value)
		offset := len(text) - len(value) - 1
		var inside []Match
		for _, match := range r.find(text) {
			if match.Start >= offset {
				match.Start, match.End = match.Start-offset, min(match.End-offset, len(value))
				inside = append(inside, match)
			}
		}
		value = r.replace(value, inside)
	}
	return r.Text(value)
}

func labelled(key, value string) string {
	if key == "" {
		return value
	}
	return key + `: "` + value + `"`
}
