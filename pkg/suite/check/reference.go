package check

import (
	_ "embed"
	"strings"
)

//go:embed reference.md
var reference string

// Reference describes the language in Markdown, briefly enough to go into every grader's brief.
func Reference() string {
	var entries []string
	for _, f := range functions() {
		entries = append(entries, "- `"+f.usage+"`: "+f.doc)
	}
	return strings.Replace(reference, "FUNCTIONS", strings.Join(entries, "\n"), 1)
}
