package recorder

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"evals/pkg/llm"
)

// placeholder is one that pii() knows, so a check for leaks still sees that a key was there.
const placeholder = "[SECRET_1]"

// SecretName is a pattern for the part of a variable's, flag's or header's name that suggests a secret.
const SecretName = `(?:auth|key|token|secret|pass|pwd|cookie|credential|signature|(?:\b|_)(?:sig|pw|pin|pat|creds?)(?:\b|_))`

var (
	secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + SecretName) })
	// passwordName matches the names of secrets that people choose, which may be short or a plain word.
	passwordName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(pass(word|wd|phrase|code)?|pwd?|pin|secret|cred(ential)?s?)([\d_-]|$)`)
	})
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
			if secretName().MatchString(name) {
				found = append(found, strings.FieldsFunc(strings.Join(values, " "), func(r rune) bool { return strings.ContainsRune(" =;,", r) })...)
			}
		}
	}
	return slices.DeleteFunc(found, isWord).longestFirst()
}

// WithoutKeys replaces the values of an environment's secret variables, which may look like nothing that redaction knows.
func WithoutKeys(text string, environ []string) string {
	var found credentials
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		if address, err := url.Parse(value); err == nil {
			if password, _ := address.User.Password(); !isWord(password) {
				found = append(found, password)
			}
		}
		isPassword := passwordName().MatchString(name) && len(value) >= 4 && !slices.Contains([]string{"true", "false", "none"}, strings.ToLower(value))
		if name != "PWD" && name != "OLDPWD" && secretName().MatchString(name) && (isPassword || !isWord(value)) {
			found = append(found, value)
		}
	}
	var pairs []string // replaced in one pass, as a short password may be part of the placeholder
	for _, secret := range found.longestFirst() {
		pairs = append(pairs, secret, placeholder)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (s credentials) longestFirst() credentials {
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

// isWord tells "Bearer", and the dummy keys of local servers, from a secret. Replacing those would damage ordinary text.
func isWord(text string) bool {
	return len(text) < 8 || len(text) < 16 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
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
