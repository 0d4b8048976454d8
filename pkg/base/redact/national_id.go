package redact

import "strings"

// letteredID finds the national ids that hold letters.
func (s *scanner) letteredID(start, end int) int {
	if spaced := start + len("QQ 12 34 56 C"); end-start == 2 && spaced <= len(s.text) && !isAlnum(s.at(spaced)) && fits(s.text[start:spaced], "AA 99 99 99 A") {
		end = spaced
	}
	word := s.text[start:end]
	if len(word) < 8 || len(word) > 18 || count(word, isUpper) == 0 || count(word, isLower) > 0 || s.at(start-1) == '-' || s.at(start-1) == '_' {
		return 0
	}
	british := (fits(word, "AA999999A") || fits(word, "AA 99 99 99 A")) && word[len(word)-1] <= 'D'
	known := british || spanishID(word) || chineseID(word) || fits(word, "AAAAAA99A99A999A") // the last is Italian
	if label := s.label(start); known && (label == "id" || !listed(otherLabels, label)) || listed(idLabels, label) && count(word, isDigit) >= 5 {
		return s.add(NationalID, start, end)
	}
	return 0
}

func spanishID(word string) bool {
	number := strings.IndexByte("XYZ", word[0])
	if number < 0 && isDigit(word[0]) {
		number = int(word[0] - '0')
	}
	if number < 0 || !fits(word[1:], "9999999A") {
		return false
	}
	for _, c := range word[1:8] {
		number = number*10 + int(c-'0')
	}
	return word[8] == "TRWAGMYFPDXBNJZSQVHLCKE"[number%23]
}

func chineseID(word string) bool {
	if len(word) != 18 || count(word[:17], isDigit) != 17 {
		return false
	}
	year, month, day := word[6:10], word[10:12], word[12:14]
	sum := 0
	for _, c := range word[:17] {
		sum = (sum + int(c-'0')) * 2 % 11
	}
	return word[17] == "10X98765432"[sum] && "1900" <= year && year < "2100" && "01" <= month && month <= "12" && "01" <= day && day <= "31"
}
