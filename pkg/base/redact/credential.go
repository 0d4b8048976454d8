package redact

import (
	"slices"
	"strings"

	"evals/pkg/base/words"
)

// A credential is the sort of secret that a name stands for. It decides what can be the value.
type credential int

const (
	noCredential credential = iota
	password                // chosen by a person
	generated               // a key or a token
	cookies                 // a list of name=value
	cardCode
	pin
)

// credentialBefore classifies the name that ends at end. It sees through "password2", API_KEY_PROD,
// and a pair such as "name": "DB_PASSWORD", "value".
func (s *scanner) credentialBefore(end int) credential {
	if isDigit(s.at(end-1)) && !isDigit(s.at(end-2)) {
		end = s.skipBack(end-1, "_")
	} else if qualifier := s.endsWith(end, qualifiers...); qualifier != "" {
		end = s.skipBack(end-len(qualifier), "_-\"', \n")
	}
	word := func(names ...string) bool {
		name := s.endsWith(end, names...)
		return name != "" && !isLetter(s.at(end-len(name)-1))
	}
	switch {
	case s.endsWith(end, passwordNames...) != "" || word("pwd", "senha"):
		return password
	case s.endsWith(end, generatedNames...) != "" || word("sig", "auth"):
		return generated
	case s.endsWith(end, "key") != "":
		if words.ContainsAny(strings.ToLower(s.text[max(0, end-20):end]), keyOwners...) || strings.HasSuffix(s.text[:end], "_KEY") {
			return generated
		}
	case s.endsWith(end, "cookie") != "":
		return cookies
	case word("cvv", "cvc", "security code", "security_code", "pin code"):
		return cardCode
	case word("pin", "pin number"):
		return pin
	}
	return noCredential
}

// endsWith returns the first of the lower-case words with which text[:end] ends, in any case.
func (s *scanner) endsWith(end int, words ...string) string {
	last := s.at(end-1) | 0x20
	for _, word := range words {
		if word[len(word)-1]|0x20 == last && end >= len(word) && strings.EqualFold(s.text[end-len(word):end], word) {
			return word
		}
	}
	return ""
}

// accepts reports whether value can be such a secret. A plain word can be a password only where it is
// certain to be a value, and not prose or the name of a variable.
func (c credential) accepts(value string, certain bool) bool {
	if value == "" || standIn(value) {
		return false
	}
	switch c {
	case cardCode:
		return fits(value, "999") || fits(value, "9999")
	case pin:
		return len(value) >= 4 && len(value) <= 8 && count(value, isDigit) == len(value)
	case password:
		return len(value) >= 4 && (certain || !wordlike(value)) && !isPath(value) && !isMessage(value)
	default:
		return len(value) >= 12 && random(value) && !words.ContainsAny(value, "://", " ")
	}
}

func wordlike(value string) bool {
	return count(strings.TrimRight(value, "!?:*"), func(c byte) bool { return !isLetter(c) && c < 0x80 && c != '_' && c != '.' && c != '-' }) == 0
}

// isIdentifier reports whether a word after "password:" reads as the name of a type or a variable.
func isIdentifier(word string) bool {
	lower := strings.ToLower(word)
	return words.ContainsAny(lower, "password", "passwd", "passphrase", "passcode", "pwd", "string", "_pass", "pass_", "_str") || words.ContainsAny(word[min(1, len(word)):], "Pass", "Str") ||
		listed(" str bytes char varchar nvarchar text column field buffer array random ", lower)
}

func isPath(value string) bool {
	return value[0] == '/' && (strings.Count(value, "/") > 1 || count(value, isDigit) == 0)
}

// isMessage tells the text of a form or an error, which is often stored under "password", from a passphrase.
func isMessage(value string) bool {
	const messageWords = " is are be been must should cannot not no too your enter required invalid incorrect wrong least short missing field password passwords "
	parts := strings.Fields(strings.ToLower(value))
	for _, word := range parts {
		if len(parts) > 1 && (listed(messageWords, strings.Trim(word, ".,!:")) || words.ContainsAny(word, "{", "%", "(", "+", "=")) {
			return true
		}
	}
	return strings.Contains(value, " ") && (!isAlnum(value[0]) || !isAlnum(value[len(value)-1]) && wordlike(parts[len(parts)-1]) || isUpper(value[0]) && count(value, isDigit) == 0 && isCaption(parts))
}

// isCaption tells "Mot de passe" and "Leave blank to keep" from a passphrase that starts with a capital.
func isCaption(words []string) bool {
	const captionWords = " a an the to for of in or this it you new please forgot choose type leave use de la le el di da do du "
	return len(words) < 3 || slices.ContainsFunc(words, func(word string) bool {
		name := scanner{text: word}
		return count(word, isLetter) < len(word) || listed(captionWords, word) || name.credentialBefore(len(word)) != noCredential
	})
}

// standIn reports whether value only marks where a secret goes.
func standIn(value string) bool {
	lower := strings.ToLower(value)
	variable := count(value, isLower) == 0 && strings.Contains(value, "_") && !random(value)
	slot := strings.IndexByte("{<[", value[0]) >= 0 && strings.IndexByte("}>]", value[len(value)-1]) >= 0 ||
		strings.IndexByte("$%", value[0]) >= 0 && (len(value) < 4 || value[1] == '{' || count(value, isDigit) == 0 && (value[1] == '(' || !strings.ContainsAny(value, "!@#^&*~")))
	instruction := strings.HasPrefix(lower, "your") && words.ContainsAny(lower, "_", "-", "pass", "key", "token", "secret")
	return variable || slot || instruction || strings.Trim(lower, "x*.•…") == "" || strings.Contains(value, "[SECRET_") ||
		listed(" password pass passwd string null none true false required optional redacted ", lower)
}
