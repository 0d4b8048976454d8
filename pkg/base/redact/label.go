package redact

import (
	"strings"

	"evals/pkg/base/words"
)

const (
	fillers     = " is was are my the his her your their our me us him them at on to no nr num number numbers s new work home file "
	phoneLabels = " phone phones telephone tel mobile cell cellphone fax whatsapp sms msisdn telefon telefono teléfono téléphone tél telefone celular portable handy " +
		"telefonnummer handynummer rufnummer telefoon telefoonnummer móvil movil cellulare телефон тел "
	weakLabels = " call text reach contact dial ring "
	cardLabels = " card cc pan visa mastercard amex maestro creditcard karte carte tarjeta kreditkarte kartennummer cartão cartao carta карта карты "
	idLabels   = " ssn sin security insurance tin itin taxpayer cpf bsn pesel aadhaar aadhar nhs passport nino dni nie personnummer " +
		"sociale steuernummer reisepass pasaporte passeport passaporto passaporte паспорт "
	bankLabels  = " routing kontonummer rekeningnummer "
	otherLabels = " id ids order invoice ticket tracking ref reference sku serial isbn part version build transaction case po model item imei hash sha seed "
	maxLookBack = 48
)

// label is the word that introduces the value at start, in lower case: "phone" in `"phoneNumber": "`.
// A label of two words is given as a listed one that means the same.
func (s *scanner) label(start int) string {
	before := s.text[max(0, start-maxLookBack):start]
	if near := before[max(0, len(before)-20):]; words.ContainsAny(near, "电话", "手机", "電話", "전화") {
		return "phone"
	}
	if name := strings.TrimRight(before, `"': `); len(name) > 1 && strings.Contains(before[len(name):], ":") && isDigit(name[len(name)-1]) {
		before = name[:len(name)-1] // "phone2":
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
		after := func(labels ...string) bool {
			return words.ContainsAny(strings.ToLower(before[max(0, from-10):from]), labels...)
		}
		if word == "id" && after("national", "tax", "personal", "citizen", "steuer") || (word == "license" || word == "licence") && after("driv") {
			return "ssn"
		}
		if word == "account" && after("bank", "checking", "savings") {
			return "routing"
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
