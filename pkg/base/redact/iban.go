package redact

import "strings"

// ibanLengths has each country's code and the length of its account numbers.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24 FI18 " +
	"FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 " +
	"MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SE24 SI19 SK24 SM27 ST25 " +
	"SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20"

func (s *scanner) iban(start int) int {
	if !isLetter(s.at(start+1)) || !isDigit(s.at(start+2)) || !isDigit(s.at(start+3)) {
		return 0
	}
	country := strings.Index(ibanLengths, strings.ToUpper(s.text[start:start+2]))
	if country < 0 {
		return 0
	}
	end := start
	for range int(ibanLengths[country+2]-'0')*10 + int(ibanLengths[country+3]-'0') {
		if c := s.at(end); c == ' ' || c == '-' {
			end++
		}
		if !isAlnum(s.at(end)) {
			return 0
		}
		end++
	}
	account := canonical(IBAN, s.text[start:end])
	remainder := 0
	for _, c := range []byte(account[4:] + account[:4]) {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		}
	}
	if isAlnum(s.at(end)) || remainder != 1 && s.label(start) != "iban" {
		return 0
	}
	return s.add(IBAN, start, end)
}
