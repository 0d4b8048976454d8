package words

import (
	"fmt"
	"strings"
)

// FirstOf puts at most limit names on one line, and says how many more there are.
func FirstOf(names []string, limit int) string {
	text := Line(strings.Join(names[:min(len(names), limit)], ", "))
	if len(names) > limit {
		text += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return text
}
