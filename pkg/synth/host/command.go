package host

import (
	"strings"
	"unicode"
)

func isBare(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:=+", r)
}

// JoinCommand makes a command in which each word is only text. PowerShell reads it as sh does,
// unless a word has both an apostrophe and a character that double quotes would not protect.
func JoinCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if strings.Contains(word, "'") && !strings.ContainsAny(word, "\"$`\\!“”„") {
			quoted[i] = `"` + word + `"`
		} else if word == "" || word[0] == '=' || strings.ContainsFunc(word, func(r rune) bool { return !isBare(r) }) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// SplitCommand returns the words of a command that is one plain call, and nil for any command in which
// sh would do more: expand, redirect, or run something else.
func SplitCommand(command string) []string { return split(command, false) }

// splitPowerShell is SplitCommand for PowerShell, where a backslash is a letter, a closing quote may end
// a word, and a quoted program needs the call operator.
func splitPowerShell(command string) []string {
	return split(strings.TrimPrefix(strings.TrimSpace(command), "& "), true)
}

func split(command string, powerShell bool) []string {
	var (
		words  []string
		word   strings.Builder
		inWord bool
		quote  rune
		closed rune // the quote that the last character closed
	)
	for _, r := range strings.TrimSpace(command) + " " {
		after := closed
		switch closed = 0; {
		case unicode.IsControl(r), '\u2018' <= r && r <= '\u201e': // PowerShell takes curly quotes for quotes
			return nil
		case powerShell && after == '\'' && r == '\'': // a doubled apostrophe is one
			word.WriteRune(r)
			quote = r
		case powerShell && after != 0 && r != ' ':
			return nil
		case r == quote:
			quote, closed = 0, r
		case powerShell && r == '\\':
			word.WriteRune(r)
			inWord = true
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
