package host

import (
	"strings"
	"unicode"
)

func isBare(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:=+", r)
}

// JoinCommand makes a POSIX shell command in which each word is only text.
func JoinCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || word[0] == '=' || strings.ContainsFunc(word, func(r rune) bool { return !isBare(r) }) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// SplitCommand returns the words of a command that is one plain call, and nil for any command in which
// sh or PowerShell would do more: expand, redirect, or run something else.
func SplitCommand(command string) []string {
	var (
		words  []string
		word   strings.Builder
		inWord bool
		quote  rune
	)
	for _, r := range strings.TrimSpace(command) + " " {
		switch {
		case unicode.IsControl(r), '\u2018' <= r && r <= '\u201e': // PowerShell takes curly quotes for quotes
			return nil
		case r == quote:
			quote = 0
		case quote == '"' && strings.ContainsRune("$`\\!", r):
			return nil
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote, inWord = r, true
		case r == ' ':
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
		case !isBare(r), r == '=' && !inWord: // zsh expands =name
			return nil
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	if quote != 0 {
		return nil
	}
	return words
}
