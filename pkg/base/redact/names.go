package redact

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"evals/pkg/base/pattern"
)

// The names under which secrets are kept. In running text a name must match one of these lists.
var (
	passwordNames = []string{
		"password", "passwd", "passphrase", "passcode", "_pass", "passwort", "kennwort", "wachtwoord", "mot de passe",
		"contraseña", "hasło", "пароль", "密码", "密碼", "パスワード", "비밀번호",
	}
	generatedNames = []string{"token", "secret", "credential", "credentials", "authorization", "-signature"}
	// keyOwners tell the name of a secret key from that of any other key.
	keyOwners = []string{"api", "secret", "access", "private", "account", "auth", "signing", "encryption", "subscription", "license", "master", "?key", "&key"}
	// qualifiers may follow a name without changing what it stands for.
	qualifiers = []string{"_base", "_prod", "_production", "_live", "_staging", "_dev", "confirm", "confirmation", "value"}
)

// KeyNames are the whole names of an argument that holds a key or a token.
var KeyNames = append([]string{"auth", "key", "apikey"}, generatedNames...)

// SecretName is a pattern for the part of a variable's, flag's or header's name that suggests a secret.
// It takes short forms too, since such a name is seldom prose.
var SecretName = `(?:` + strings.Join(slices.Concat(KeyNames, passwordNames), "|") +
	`|pass|pwd|cookie|signature|(?:\b|_)(?:sig|pw|pin|pat|creds?)(?:\b|_))`

var (
	secretName = pattern.Lazy(`(?i)` + SecretName)
	// passwordName matches the names of secrets that people choose, which may be short or a plain word.
	passwordName     = pattern.Lazy(`(?i)(` + strings.Join(passwordNames, "|") + `|pass|pwd?|pin|secret|cred(ential)?s?)([\d_-]|$)`)
	credentialFields = sync.OnceValue(func() []string {
		names := slices.Concat(generatedNames, passwordNames, []string{"auth", "authentication", "auth_config", "headers", "connection_string"})
		for _, owner := range keyOwners {
			names = append(names, owner+"key", owner+"_key", owner+"-key")
		}
		return names
	})
)

// SecretPlaceholder is one that pii() knows, so a check for leaks still sees that a key was there.
const SecretPlaceholder = "[SECRET_1]"

// IsSecretName reports whether the name of a variable, a flag or a header suggests a secret.
func IsSecretName(name string) bool { return secretName().MatchString(name) }

// IsCredentialField reports whether a request's field, named in snake case, serves to log in somewhere.
// It is stricter than IsSecretName, which max_tokens and prompt_cache_key satisfy.
func IsCredentialField(name string) bool {
	return slices.ContainsFunc(credentialFields(), func(ending string) bool {
		start, found := strings.CutSuffix(name, ending)
		return found && (start == "" || strings.HasSuffix(start, "_") || strings.HasSuffix(start, "-"))
	})
}

// IsPlainWord tells "Bearer", and the dummy keys of local servers, from a secret. Replacing those would damage ordinary text.
func IsPlainWord(text string) bool {
	return len(text) < 8 || len(text) < 16 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// WithoutKeys replaces the values of an environment's secret variables, which may look like nothing that redaction knows.
func WithoutKeys(text string, environ []string) string {
	var found []string
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		if address, err := url.Parse(value); err == nil {
			if password, _ := address.User.Password(); !IsPlainWord(password) {
				found = append(found, password)
			}
		}
		isPassword := passwordName().MatchString(name) && len(value) >= 4 && !slices.Contains([]string{"true", "false", "none"}, strings.ToLower(value))
		if name != "PWD" && name != "OLDPWD" && IsSecretName(name) && (isPassword || !IsPlainWord(value)) {
			found = append(found, value)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	var pairs []string // replaced in one pass, as a short password may be part of the placeholder
	for _, secret := range found {
		pairs = append(pairs, secret, SecretPlaceholder)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
