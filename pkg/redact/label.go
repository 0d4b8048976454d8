package redact

import (
	"strings"
)

const (
	fillers     = " is was are my the his her your their our me us him them at on to no nr num number numbers s new work home file "
	phoneLabels = " phone phones telephone tel mobile cell cellphone fax whatsapp sms msisdn telefon telefono teléfono téléphone tél telefone celular portable handy "
	weakLabels  = " call text reach contact dial ring "
	cardLabels  = " card cc pan visa mastercard amex maestro creditcard karte carte tarjeta "
	idLabels    = " ssn sin security insurance tin itin taxpayer cpf bsn pesel aadhaar aadhar nhs passport nino dni nie personnummer "
	otherLabels = " id ids order invoice ticket tracking ref reference sku serial isbn part version build transaction case po model item imei hash sha seed "
	maxLookBack = 48
)

// label is the word that introduces the value at start, in lower case: "phone" in `"phoneNumber": "`.
func (s *scanner) label(start int) string {
	before := s.text[max(0, start-maxLookBack):start]
	if near := before[max(0, len(before)-20):]; containsAny(near, "电话", "手机", "電話", "전화") {
		return "phone"
	}
	for end := len(before); end > 0; {
		if c := before[end-1]; isDigit(c) || c == ',' || c == '}' {
			return ""
		} else if !isLetter(c) && c < 0x80 {
			end--
			continue
		}
		from := end - 1
		for from > 0 && (isLetter(before[from-1]) || before[from-1] >= 0x80) && (!isUpper(before[from]) || isUpper(before[from-1])) {
			from--
		}
		word := strings.ToLower(before[from:end])
		if word == "id" && containsAny(strings.ToLower(before[max(0, from-9):from]), "national", "tax", "personal", "citizen") {
			return "ssn"
		}
		if word == "number" && listed(" my his her ", strings.ToLower(strings.Trim(before[max(0, from-4):from], " .,"))) {
			return "call"
		}
		if !listed(fillers, word) {
			return word
		}
		end = from
	}
	return ""
}
