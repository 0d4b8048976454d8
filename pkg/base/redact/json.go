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
	if len(r.find(text)) == 0 && Question(text) == "" {
		return text
	}
	if !jsontext.Value(text).IsValid(lenient()...) {
		return r.Text(text)
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient()...)
	var out []byte
	copied, key, question := 0, "", ""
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
		} else if key == "content" || key == "text" { // a message, which may answer the one before
			label, question = question, Question(value)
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
		value = r.replace(value, r.findUnder(key, value))
	}
	return r.Text(value)
}

// KeyIn returns the key under which to redact a member of a record. "name" and "city" are personal in some records only.
// Around gives the record's own key and those of its members.
func KeyIn(key, value string, around func() string) string {
	f, start := (&scanner{text: key}).fieldBefore(len(key))
	switch {
	case !f.doubtful || f.kind == Name && start > 0 || !isPersonal(f.kind, key, around(), value):
		return key
	case f.kind == Address:
		return "addressline"
	}
	if length, _ := nameAt(value, false); length == 0 {
		return key
	}
	return "fullname"
}

// findUnder is find for a value that is stored under a key, or that answers a Question.
func (r *Redactor) findUnder(key, value string) (inside []Match) {
	if key == "" || key[0] == '\n' {
		return r.findAnswering(key, value)
	}
	if f, _ := (&scanner{text: key}).fieldBefore(len(key)); f.doubtful { // only its whole record can tell, and that has been read
		return r.find(value)
	}
	offset := len(key + `: "`)
	for _, match := range r.find(key + `: "` + value + `"`) {
		if match.Start >= offset {
			match.Start, match.End = match.Start-offset, min(match.End-offset, len(value))
			inside = append(inside, match)
		}
	}
	return inside
}
