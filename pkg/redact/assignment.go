package redact

import "strings"

// The detectors here find a secret by the name that it is given, in code, configuration and prose.

// assignment finds the value in name=value, name: value and "name": "value". At is the separator.
func (s *scanner) assignment(at int) int {
	end := s.skipBack(at, ` "'*]`)
	wanted := s.credentialBefore(end)
	if wanted == noCredential {
		return 0
	}
	from := at + 1
	if next := s.at(from); next == '>' || next == '=' && s.text[at] == ':' {
		from++
	}
	if wanted == cookies {
		return s.cookies(from)
	}
	// In the environment, a query or a connection string, a bare word is no variable.
	literal := s.text[at] == '=' && end == at && (isUpper(s.at(end-1)) || strings.IndexByte("?&;-", s.at(end-len("password")-1)) >= 0)
	if found := s.value(wanted, from, literal); found > 0 {
		return found
	}
	return s.fallback(wanted, from)
}

// fallback finds the string that ends an expression: `: str = "…"`, `= env.KEY || "…"`, `= b"…"`.
func (s *scanner) fallback(wanted credential, from int) int {
	rest := s.text[from:min(len(s.text), from+maxLookBack)]
	quote := strings.IndexAny(rest, "\"',;({\n")
	if quote < 0 || !isQuote(rest[quote]) {
		return 0
	}
	if lead := strings.TrimSpace(rest[:quote]); listed(" b f r u ", lead) || s.endsWith(from+quote, " = ", " || ", " ?? ", " or ") != "" {
		return s.value(wanted, from+quote, false)
	}
	return 0
}

// argument finds the second string in getenv("API_KEY", "…"). At is the comma.
func (s *scanner) argument(at int) int {
	// A form's fields are passed in the same way, so a password needs the name of an environment variable.
	wanted := s.credentialBefore(at - 1)
	if wanted != generated && (wanted != password || !isUpper(s.at(at-2))) {
		return 0
	}
	before := s.text[max(0, at-maxLookBack) : at-1]
	first := strings.HasSuffix(before[:max(0, strings.LastIndexByte(before, s.text[at-1]))], "(")
	if quote := s.run(at+1, isBlank); first && isQuote(s.at(quote)) {
		return s.value(wanted, quote, false)
	}
	return 0
}

// element finds the text in <password>…</password>. At is the end of the opening tag.
func (s *scanner) element(at int) int {
	if wanted := s.credentialBefore(at); wanted != noCredential {
		end := s.run(at+1, func(c byte) bool { return c >= ' ' && c != '<' })
		if text := s.text[at+1 : end]; s.at(end+1) == '/' && text == strings.TrimSpace(text) && wanted.accepts(text, true) {
			return s.add(Secret, at+1, end)
		}
	}
	return 0
}

// cookies takes each pair of a header that looks generated. The scan goes on from the first, for what else they hold.
func (s *scanner) cookies(from int) int {
	const maxPairs = 50
	for range maxPairs {
		if end := s.value(generated, from, false); end-from >= maxSecret {
			return end // which keeps the time linear
		}
		from = s.run(s.run(from, isBlank), func(c byte) bool { return c > ' ' && c != ';' })
		if s.at(from) != ';' || s.at(from+1) != ' ' {
			break
		}
		from++
	}
	return 0
}

// stated finds the secret in "my password is …", "changed the password to …", "CVV 123" and "--password …".
func (s *scanner) stated(start, end int) int {
	wanted, rest := s.credentialBefore(end), s.text[end:]
	switch {
	case wanted == noCredential:
		return 0
	case strings.HasPrefix(rest, " is "):
		return s.value(wanted, end+len(" is"), false)
	case strings.HasPrefix(rest, " is:"):
		return s.value(wanted, end+len(" is:"), false)
	case wanted != password && isAlnum(s.at(end+1)) && !strings.HasPrefix(rest, " was "):
		return s.value(wanted, end, false)
	case strings.HasPrefix(rest, " was ") || strings.HasPrefix(rest, " to "):
		end = s.run(end+1, isLetter)
	case s.at(start-1) != '-':
		return 0
	}
	// Much prose has these forms too.
	if next := s.text[end:s.run(end+1, func(c byte) bool { return c > ' ' })]; wanted == password && (len(next) <= 6 || count(next, isDigit) == 0 || count(next, isLetter) < 3) {
		return 0
	}
	return s.value(wanted, end, false)
}

// value takes the secret that starts after any blanks at from. Literal says that it cannot be a variable.
func (s *scanner) value(wanted credential, from int, literal bool) int {
	if strings.HasPrefix(s.text[from:], "** ") { // the end of a bold label
		from += 2
	}
	start := s.run(from, isBlank)
	if isQuote(s.at(start)) {
		return s.quotedValue(wanted, start)
	}
	// The bytes from 0xE0 start the scripts that are written without spaces.
	stop := s.run(start, func(c byte) bool {
		return c > ' ' && c < 0xE0 && c != 0xC2 && strings.IndexByte("\"'`,;&<>()[]{}\\", c) < 0
	})
	end := s.withoutFullStop(start, stop)
	value := s.text[start:end]
	if next := s.at(stop); (next == '(' || next == '[') && !containsAny(value, "@", "!", "#") {
		return 0 // a call or an index
	}
	named := strings.Contains(value, ".") && wordlike(value) || containsAny(value, ".", "_") && s.credentialBefore(end) != noCredential
	if !literal && (named || strings.HasPrefix(value, "0x") && len(value) <= len("0xffffffff")) {
		return 0 // a field, a variable or a constant
	}
	// Alone after a colon, as in a configuration file, a word is the password unless it reads as a variable.
	alone := s.at(from-1) == ':' && s.at(end) < ' ' && len(value) >= 6 && count(value, isAlnum) > 0 && !containsAny(strings.ToLower(value), "pass", "pwd", "str")
	if !wanted.accepts(value, literal || alone) {
		if end-start == maxSecret {
			return end // which keeps the time linear
		}
		return 0
	}
	if wanted == password && start > from { // set off by a space, it goes on to the next
		rest := s.text[end:s.run(end, func(c byte) bool { return c > ' ' && c < 0x80 && !isQuote(c) && strings.IndexByte(`,<\`, c) < 0 })]
		end += len(strings.TrimRight(rest, ".;)]}>"))
	}
	return s.add(Secret, start, end)
}

func (s *scanner) quotedValue(wanted credential, open int) int {
	quote := s.text[open]
	inside := func(c byte) bool { return c >= ' ' && c != quote && c != '"' }
	end := s.run(open+1, inside)
	if s.at(end) == quote && isAlnum(s.at(end+1)) && wanted == password { // a quote that was escaped
		end = s.run(end+1, inside)
	}
	if s.at(end) != quote || !wanted.accepts(s.text[open+1:end], true) {
		return 0
	}
	return s.add(Secret, open+1, end)
}
