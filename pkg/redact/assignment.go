package redact

import "strings"

// assignment finds the value in key=value, key: value and "key": "value", when the key names a credential.
func (s *scanner) assignment(at int) int {
	end := at
	for at-end < 3 && strings.IndexByte(` "'*]`, s.at(end-1)) >= 0 {
		end--
	}
	key := s.keyBefore(end)
	if key == noSecret {
		return 0
	}
	from := at + 1
	if next := s.at(from); next == '>' || next == '=' && s.text[at] == ':' {
		from++
	}
	return s.value(key, from, s.text[at] == '=' && end == at && (isUpper(s.at(end-1)) || strings.IndexByte("?&;-", s.at(end-len("password")-1)) >= 0))
}

type secretKey int

const (
	noSecret secretKey = iota
	chosenByPerson
	generated
	cardCode
)

// keyBefore says what sort of secret the name that ends at end stands for.
func (s *scanner) keyBefore(end int) secretKey {
	if strings.IndexByte("dentylsgvc", s.at(end-1)|0x20) < 0 {
		return noSecret
	}
	ends := func(suffix string) bool {
		return end >= len(suffix) && s.text[end-len(suffix)]|0x20 == suffix[0] && strings.EqualFold(s.text[end-len(suffix):end], suffix)
	}
	word := func(name string) bool { return ends(name) && !isLetter(s.at(end-len(name)-1)) }
	switch {
	case ends("password") || ends("passwd") || ends("passphrase") || ends("passcode") || word("pass") && s.at(end-5) == '_' || word("pwd"):
		return chosenByPerson
	case word("cvv") || word("cvc"):
		return cardCode
	case ends("token") || ends("secret") || ends("credential") || ends("credentials") || ends("authorization") || ends("cookie") || word("sig") || ends("-signature"):
		return generated
	case ends("key"):
		name := strings.ToLower(s.text[max(0, end-20):end])
		if containsAny(name, "api", "secret", "access", "private", "account", "auth", "signing", "encryption", "subscription", "license", "master", "?key", "&key") ||
			s.text[max(0, end-4):end] == "_KEY" {
			return generated
		}
	}
	return noSecret
}

// value takes the secret after a key, unless it is prose, code or a stand-in. Literal says that it cannot be a variable.
func (s *scanner) value(key secretKey, from int, literal bool) int {
	if strings.HasPrefix(s.text[from:], "** ") {
		from += 2
	}
	start := s.run(from, func(c byte) bool { return c == ' ' || c == '\t' })
	quote := s.at(start)
	quoted := quote == '"' || quote == '\'' || quote == '`'
	var end int
	if quoted {
		start++
		end = s.run(start, func(c byte) bool { return c > ' ' && c != quote && c != '"' })
		if s.at(end) != quote {
			return 0
		}
	} else {
		end = s.run(start, func(c byte) bool { return c > ' ' && c < 0x80 && strings.IndexByte("\"'`,;&<>()[]{}\\", c) < 0 })
		if next := s.at(end); next == '(' || next == '[' {
			return 0
		}
		end = s.withoutFullStop(start, end)
	}
	value := s.text[start:end]
	if value == "" || standIn(value) {
		return 0
	}
	var secret bool
	switch key {
	case cardCode:
		secret = fits(value, "999") || fits(value, "9999")
	case generated:
		secret = len(value) >= 12 && random(value) && !strings.Contains(value, "://")
	case chosenByPerson:
		wordlike := count(strings.TrimRight(value, "!?:*"), func(c byte) bool { return !isLetter(c) && c != '_' && c != '.' && c != '-' }) == 0
		// Alone after a colon, as in a configuration file, a word is the password unless it reads as a variable.
		alone := s.at(from-1) == ':' && s.at(end) < ' ' && len(value) >= 6 && !containsAny(strings.ToLower(value), "pass", "pwd", "str", ".")
		secret = len(value) >= 4 && (quoted || literal || alone || !wordlike) && value[0] != '/'
	case noSecret:
	}
	if !secret {
		if end-start == maxSecret {
			return end
		}
		return 0
	}
	return s.add(Secret, start, end)
}

// standIn reports whether value only marks where a secret goes.
func standIn(value string) bool {
	lower := strings.ToLower(value)
	variable := count(value, isLower) == 0 && strings.Contains(value, "_") && !random(value)
	return variable || strings.IndexByte("{<[%", value[0]) >= 0 || value[0] == '$' && (count(value, isDigit) == 0 || len(value) < 4 || value[1] == '{') ||
		strings.Trim(lower, "x*.•…") == "" || strings.HasPrefix(lower, "your") || strings.Contains(value, "[SECRET_") ||
		listed(" password pass passwd string null none true false required optional redacted ", lower)
}
