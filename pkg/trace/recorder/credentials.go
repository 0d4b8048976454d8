package recorder

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
)

// credentials are the secrets of one request. They are never recorded, but errors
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
	c.Row = c.MapTexts(func(_, text string) string { return s.text(text) })
	c.Error, c.Model, c.RequestModel = s.text(c.Error), s.text(c.Model), s.text(c.RequestModel)
}

func (s credentials) text(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, redact.SecretPlaceholder)
	}
	return text
}
