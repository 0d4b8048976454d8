package recorder

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
)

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
			if redact.IsSecretName(name) {
				found = append(found, strings.FieldsFunc(strings.Join(values, " "), func(r rune) bool { return strings.ContainsRune(" =;,", r) })...)
			}
		}
	}
	found = slices.DeleteFunc(found, redact.IsPlainWord)
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	return found
}

func (s credentials) scrub(c *llm.Call) {
	for _, text := range []*string{&c.System, &c.Output, &c.Error, &c.Model, &c.RequestModel} {
		*text = s.text(*text)
	}
	s.scrubTools(c.ToolCalls)
	for i := range c.Messages {
		c.Messages[i].Content = s.text(c.Messages[i].Content)
		s.scrubTools(c.Messages[i].ToolCalls)
	}
}

func (s credentials) scrubTools(calls []llm.ToolCall) {
	for i := range calls {
		calls[i].Arguments = s.value(calls[i].Arguments)
	}
}

func (s credentials) text(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, redact.SecretPlaceholder)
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
