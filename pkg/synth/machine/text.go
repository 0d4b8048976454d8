package machine

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

// clipMiddle shortens text but keeps its end, where a prompt usually has its question.
func clipMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […%d bytes left out…] %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}

// titleOf turns a snake_case name into words.
func titleOf(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}

// choices lists accepted values for a message.
func choices(values []string) string {
	const most = 30
	switch {
	case len(values) == 0:
		return "(there are none)"
	case len(values) > most:
		return strings.Join(values[:most], ", ") + ", …"
	}
	return strings.Join(values, ", ")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
