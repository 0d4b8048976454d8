package record

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"evals/pkg/call"
)

// placeholder is one that pii() knows, so a check for leaks still sees that a key was there.
const placeholder = "[SECRET_1]"

// credentials are the secrets of one request. Headers and URLs are never recorded, but errors
// quote keys, and so may a prompt or a reply.
type credentials []string

func credentialsOf(header http.Header, target *url.URL) credentials {
	var found credentials
	if _, password, ok := (&http.Request{Header: header}).BasicAuth(); ok {
		found = append(found, password)
	}
	for _, fields := range []map[string][]string{header, target.Query()} {
		for name, values := range fields {
			if namesSecret(strings.ToLower(name)) {
				found = append(found, strings.FieldsFunc(strings.Join(values, " "), func(r rune) bool { return strings.ContainsRune(" =;,", r) })...)
			}
		}
	}
	return found.longestFirst()
}

// WithoutKeys replaces the values of an environment's secret variables, which may look like nothing that redaction knows.
func WithoutKeys(text string, environ []string) string {
	var found credentials
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); namesSecret(strings.ToLower(name)) {
			found = append(found, strings.TrimSpace(value))
		}
	}
	return found.longestFirst().text(text)
}

func (s credentials) longestFirst() credentials {
	s = slices.DeleteFunc(s, isWord)
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

func namesSecret(name string) bool {
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "password", "cookie", "sig"},
		func(part string) bool { return strings.Contains(name, part) })
}

// isWord tells "Bearer", and the dummy keys of local servers, from a secret. Replacing those would damage ordinary text.
func isWord(text string) bool {
	return len(text) < 8 || len(text) < 16 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func (s credentials) scrub(c *call.Call) {
	for _, text := range []*string{&c.System, &c.Output, &c.Error, &c.Model, &c.RequestModel} {
		*text = s.text(*text)
	}
	s.scrubTools(c.ToolCalls)
	for i := range c.Messages {
		c.Messages[i].Content = s.text(c.Messages[i].Content)
		s.scrubTools(c.Messages[i].ToolCalls)
	}
}

func (s credentials) scrubTools(calls []call.ToolCall) {
	for i := range calls {
		calls[i].Arguments = s.value(calls[i].Arguments)
	}
}

func (s credentials) text(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, placeholder)
	}
	return text
}

func (s credentials) value(value any) any {
	switch value := value.(type) {
	case string:
		return s.text(value)
	case []any:
		for i, item := range value {
			value[i] = s.value(item)
		}
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, item := range value {
			clean[s.text(key)] = s.value(item)
		}
		return clean
	}
	return value
}
