package redact

import (
	"slices"
	"strings"

	"evals/pkg/base/words"
)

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
		end := s.run(s.run(from, isBlank), func(c byte) bool { return c > ' ' && c != ';' })
		if s.at(end) != ';' || s.at(end+1) != ' ' && !strings.Contains(s.text[from:end], "=") {
			break
		}
		from = end + 1
	}
	return 0
}

// stated finds the secret in "my password is …", "changed the password to …", "CVV 123" and "--password …".
func (s *scanner) stated(start, end int) int {
	wanted := s.credentialBefore(end)
	if wanted == noCredential {
		return 0
	}
	after := s.run(end+1, isLetter)
	switch verb := strings.ToLower(s.text[end+1 : after]); {
	case verb == "is" && s.at(after) == ':':
		return s.value(wanted, after+1, false)
	case verb == "is" && s.at(after) == ' ':
		return s.value(wanted, after, wanted == password && s.tellsPassword(start, after+1))
	case (verb == "was" || verb == "to") && s.at(after) == ' ':
		end = after
	case wanted == pin && s.run(end+1, isDigit) > end+len(" 9999"):
		return 0 // India's postal codes are written so
	case wanted != password && isAlnum(s.at(end+1)):
		return s.value(wanted, end, false)
	case s.at(start-1) != '-':
		return 0
	}
	// Much prose has these forms too.
	if next := s.text[end:s.run(end+1, func(c byte) bool { return c > ' ' })]; wanted == password && (len(next) <= 6 || count(next, isDigit) == 0 || count(next, isLetter) < 3) {
		return 0
	}
	return s.value(wanted, end, false)
}

// tellsPassword reports whether the word at from, in "my password is …", is the password and no remark on it.
func (s *scanner) tellsPassword(label, from int) bool {
	const remarks = " correct incorrect invalid strong secure insecure unsafe secret private public unknown hidden stolen broken forgotten written chosen " +
		"simple complex random unique common obvious similar different longer shorter stronger weaker better enough present absent default plaintext " +
		"cleartext unset undefined visible mandatory necessary unnecessary temporary current active inactive empty therefore however always already "
	owners := strings.Fields(strings.ToLower(s.text[max(0, label-20):label]))
	owned := slices.ContainsFunc(owners[max(0, len(owners)-2):], func(word string) bool { return listed(" my our the ", strings.Trim(word, `"'(`)) })
	end := s.run(from, func(c byte) bool { return c > ' ' && c != ',' && c != ';' && !isQuote(c) })
	word := strings.TrimRight(s.text[from:end], ".!")
	// A line break may fall within a sentence, but then the next line goes on in lower case.
	last := from+len(word) < end || s.at(end) != ' ' && (s.at(end) != '\n' || !isLower(s.at(end+1))) || s.endsWith(min(len(s.text), end+len(" and ")), " and ", " but ") != ""
	return owned && last && len(word) >= 6 && !words.ContainsAny(word, "-", "_", ".", "?", ":", "*") && !listed(remarks, strings.ToLower(word)) &&
		s.endsWith(from+len(word), "ed", "ing", "ly", "able", "ible", "less", "ful", "ive", "ous", "al", "ic", "ient", "ant", "where") == ""
}

// flagged finds the password in "mysql -p…" and "sshpass -p …". At is the end of the flag.
func (s *scanner) flagged(at int) int {
	line := s.text[max(0, at-4*maxLookBack):at]
	line = line[strings.LastIndexAny(line, "\n|;&")+1:]
	next := s.text[at:s.run(at, func(c byte) bool { return c > ' ' })]
	if s.at(at) == ' ' && words.ContainsAny(line, "sshpass -p", "docker login ") ||
		s.at(at) != ' ' && words.ContainsAny(line, "mysql -", "mysqldump ", "mysqladmin ", "mariadb -", "mariadb-dump ") && !strings.Contains(next, ":3306") && !listed(" rint rune ", next) {
		return s.value(password, at, true)
	}
	return 0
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
	if next := s.at(stop); (next == '(' || next == '[') && !words.ContainsAny(value, "@", "!", "#") {
		return s.bracketed(wanted, start, stop)
	}
	named := strings.Contains(value, ".") && wordlike(value) || words.ContainsAny(value, ".", "_") && s.credentialBefore(end) != noCredential
	if !literal && (named || strings.HasPrefix(value, "0x") && len(value) <= len("0xffffffff")) {
		return 0 // a field, a variable or a constant
	}
	// Alone after a colon, as in a configuration file, a word is the password unless it reads as a variable.
	alone := s.at(from-1) == ':' && s.at(end) < ' ' && len(value) >= 6 && count(value, isAlnum) > 0 && !isIdentifier(value)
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

// bracketed tells a password such as Blue(42) or blue[sky]9 from a call or an index. Open is the bracket.
func (s *scanner) bracketed(wanted credential, start, open int) int {
	name, shut := s.text[start:open], s.run(open+1, isAlnum)
	if wanted != password || len(name) < 3 || count(name, isAlnum) < len(name) || s.at(shut) != ')' && s.at(shut) != ']' {
		return 0
	}
	end := s.run(shut+1, func(c byte) bool { return isAlnum(c) || strings.IndexByte("!@#$%", c) >= 0 })
	word := isUpper(name[0]) && count(name, isUpper) == 1 && !isIdentifier(name) && isDigit(s.at(open+1)) && s.endsWith(start, "= ") == ""
	if word || end > shut+1 && isAlnum(s.at(end-1)) || s.endsWith(start, " is ") != "" && shut > open+1 {
		return s.add(Secret, start, end)
	}
	return 0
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
	// A translation is in any language, but its key says what it is for.
	if value := s.text[open+1 : end]; isUpper(value[0]) && strings.Contains(value, " ") && count(value, isDigit) == 0 {
		key := strings.ToLower(s.text[max(0, open-maxLookBack):open])
		if words.ContainsAny(key[strings.LastIndexAny(key, ",{\n")+1:], "-password", "forgot", "invalid", "wrong", "incorrect", "enter", "reset", "change") {
			return 0
		}
	}
	return s.add(Secret, open+1, end)
}
