package redact

import (
	"slices"
	"strings"
)

// tokenPrefixes are the marks that vendors put on their credentials.
var tokenPrefixes = []string{
	"sk-", "sk_", "rk_live_", "rk_test_", "whsec_", "gsk_", "xai-", "pplx-", "hf_", "r8_", "nvapi-", "tvly-", "pcsk_", "lsv2_", "csk-", "fw_",
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-", "dckr_pat_", "dop_v1_", "sbp_", "sb_secret_", "hvs.",
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-", "shpat_", "shpss_", "lin_api_", "ntn_", "glsa_", "sntrys_", "SG.", "ATATT",
	"AIza", "ya29.", "GOCSPX-",
}

// webhooks are addresses whose path is the credential.
var webhooks = []string{"hooks.slack.com/services/", "hooks.slack.com/workflows/", "discord.com/api/webhooks/"}

const (
	maxSecret      = 8192
	minTokenLength = 16
)

func inToken(c byte) bool  { return isAlnum(c) || c == '-' || c == '_' }
func inDotted(c byte) bool { return inToken(c) || c == '.' }
func inBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// run is like skip, but gives up at the length of the longest secret.
func (s *scanner) run(i int, accept func(byte) bool) int {
	bounded := scanner{text: s.text[:min(len(s.text), i+maxSecret)]}
	return bounded.skip(i, accept)
}

// token finds a credential that can be told by how it starts.
func (s *scanner) token(start int) int {
	rest := s.text[start:]
	if before := s.at(start - 1); (before == '-' || before == '_') && isAlnum(s.at(start-2)) {
		return 0
	}
	if strings.HasPrefix(rest, "eyJ") { // a JSON Web Token
		end := s.withoutFullStop(start, s.skip(start, inDotted))
		if strings.Count(s.text[start:end], ".") >= 2 && end-start >= 30 {
			s.add(Secret, start, end)
		}
		return end
	}
	if strings.HasPrefix(rest, "AKIA") || strings.HasPrefix(rest, "ASIA") {
		if end := s.skip(start, isAlnum); end-start == 20 && count(s.text[start:end], isLower) == 0 {
			return s.add(Secret, start, end)
		}
	}
	for _, hook := range webhooks {
		if from := start + len(hook); strings.HasPrefix(rest, hook) {
			return s.addIfRandom(from, s.run(from, func(c byte) bool { return inBase64(c) || inToken(c) }))
		}
	}
	for _, prefix := range tokenPrefixes {
		if prefix[0] != rest[0] || !strings.HasPrefix(rest, prefix) {
			continue
		}
		accept := inToken
		if strings.HasSuffix(prefix, ".") {
			accept = inDotted
		}
		end := s.withoutFullStop(start, s.run(start, accept))
		if body := s.text[min(end, start+len(prefix)):end]; len(body) >= minTokenLength && (random(body) || hasLongWord(body)) {
			return s.add(Secret, start, end)
		}
		if end-start == maxSecret {
			return end
		}
	}
	return 0
}

func (s *scanner) withoutFullStop(start, end int) int {
	return start + len(strings.TrimRight(s.text[start:end], "."))
}

func (s *scanner) addIfRandom(start, end int) int {
	if end = s.withoutFullStop(start, end); end-start < minTokenLength || !random(s.text[start:end]) {
		return 0
	}
	return s.add(Secret, start, end)
}

// botToken finds Telegram's, which start with a number.
func (s *scanner) botToken(start, end int) int {
	if end-start < 8 || !strings.HasPrefix(s.text[end:], ":AA") {
		return 0
	}
	return s.addIfRandom(start, s.run(end+1, inToken))
}

// random tells a generated value from words, a variable's name, or a stand-in such as xxxxxxxx.
func random(value string) bool {
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		digits, upper, lower := count(part, isDigit), count(part, isUpper), count(part, isLower)
		mixed := digits > 0 && digits < len(part) || min(upper, lower)*3 >= len(part) || len(part) >= 24 && upper*lower == 0 || digits >= 10
		if len(part) >= 6 && mixed && strings.Trim(part, part[:1]) != "" {
			return true
		}
	}
	return false
}

func hasLongWord(value string) bool {
	last := value[strings.LastIndexAny(value, "-_.")+1:]
	return len(last) >= 20 && strings.Trim(last, last[:1]) != ""
}

// introduced finds what follows a word that announces a secret: "Bearer …", "password is …", "BEGIN … PRIVATE KEY".
func (s *scanner) introduced(start, end int) int {
	switch word := s.text[start:end]; word {
	case "BEGIN":
		return s.privateKey(start)
	case "Bearer", "bearer", "Basic", "Token":
		stop := s.withoutFullStop(end, s.run(end+1, func(c byte) bool { return inDotted(c) || inBase64(c) || c == '~' }))
		if stop-end > 8 && s.label(start) == "authorization" && !standIn(s.text[end+1:stop]) {
			return s.add(Secret, end+1, stop)
		}
		return s.addIfRandom(end+1, max(stop, end+1))
	case "password", "Password", "PASSWORD", "passcode", "Passcode", "PASSCODE", "passphrase", "Passphrase", "PASSPHRASE", "pwd", "PWD",
		"key", "Key", "KEY", "token", "TOKEN", "secret", "Secret", "SECRET", "cvv", "CVV", "cvc", "CVC", "code", "Code", "CODE", "pin", "Pin", "PIN", "number", "NUMBER":
		return s.stated(start, end)
	case "u", "user": // curl -u name:password
		pair := s.text[end+1 : s.run(end+1, func(c byte) bool { return c > ' ' && !isQuote(c) })]
		if name, secret, _ := strings.Cut(pair, ":"); s.at(start-1) == '-' && count(secret, isLetter) > 0 && !strings.Contains(secret, "/") && password.accepts(secret, false) {
			return s.add(Secret, end+2+len(name), end+1+len(pair))
		}
	}
	return 0
}

// privateKey takes a PEM block. Source code and JSON may hold it as several strings, so a match ends at each quote.
func (s *scanner) privateKey(start int) int {
	const title, maxKey = "PRIVATE KEY", 16 << 10
	header := strings.Index(s.text[start:min(len(s.text), start+40)], title)
	if header < 0 || s.at(start-1) != '-' {
		return 0
	}
	from := s.skip(start+header+len(title), func(c byte) bool { return c == '-' || strings.IndexByte(" BLOCK", c) >= 0 })
	from = start + strings.LastIndexByte(s.text[start:from], '-') + 1
	body, _, closed := strings.Cut(s.text[from:min(len(s.text), from+maxKey)], "-----END")
	if !closed { // cut off: take as much as looks like a key
		body = body[:s.run(from, func(c byte) bool { return inBase64(c) || c == '\n' || c == '\r' })-from]
	}
	at, found := from, 0
	for piece := range strings.SplitSeq(strings.ReplaceAll(body, "'", `"`), `"`) {
		trimmed := strings.TrimSpace(piece)
		if slices.ContainsFunc(strings.Fields(piece), func(field string) bool { return count(field, inBase64) >= minTokenLength }) {
			begin := at + strings.Index(piece, trimmed)
			found = s.add(Secret, begin, begin+len(trimmed))
		}
		at += len(piece) + 1
	}
	return found
}

// urlPassword finds the password in scheme://user:password@host.
func (s *scanner) urlPassword(start int) int {
	authority := s.text[start:s.run(start, func(c byte) bool { return c > ' ' && strings.IndexByte(`/"'<>,?`, c) < 0 })]
	at, colon := strings.LastIndexByte(authority, '@'), strings.IndexByte(authority, ':')
	if colon < 0 || at <= colon+1 {
		return 0
	}
	if !standIn(authority[colon+1 : at]) {
		s.add(Secret, start+colon+1, start+at)
	}
	return start + at + 1 // what follows is a host, not an address
}
