package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxLocalPart = 64
	maxDomain    = 255
	fileSuffixes = " png jpg jpeg gif svg webp avif ico js mjs ts tsx jsx css json yaml yml html service "
)

func (s *scanner) email(at int) {
	start := at
	for at-start < maxLocalPart {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		if !inAddress(r) && !strings.ContainsRune("._%+", r) && (r != '\'' || !isLetter(s.at(start-2)) || isAlnum(s.at(start-3))) {
			break
		}
		start -= size
	}
	start = at - len(strings.TrimLeft(s.text[start:at], "._%+-'"))
	domain := s.text[at+1 : min(len(s.text), at+1+maxDomain)]
	if end := strings.IndexFunc(domain, func(r rune) bool { return r != '.' && !inAddress(r) }); end >= 0 {
		domain = domain[:end]
	}
	domain, _, _ = strings.Cut(domain, "..")
	domain = strings.TrimRightFunc(domain, func(r rune) bool { return !unicode.IsLetter(r) })
	dot := strings.LastIndexByte(domain, '.')
	if start == at || dot < 1 || s.text[start:at] == "git" {
		return
	}
	top := domain[dot+1:]
	if cut := strings.IndexByte(top, '-'); cut >= 0 && !strings.HasPrefix(top, "xn--") {
		domain, top = domain[:dot+1+cut], top[:cut]
	}
	version := strings.Count(domain, ".") > 1 && isDigit(domain[0]) && isDigit(s.at(at+2+strings.IndexByte(domain, '.')))
	if len(top) >= 2 && !isDigit(top[0]) && !version && !listed(fileSuffixes, strings.ToLower(top)) {
		s.add(Email, start, at+1+len(domain))
	}
}

// inAddress leaves out scripts that are written without spaces, whose words would be taken for part of the address.
func inAddress(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(byte(r)) || r == '-'
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}
