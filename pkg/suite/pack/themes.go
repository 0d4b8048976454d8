package pack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evals/pkg/suite/bundle"
)

// condition is "[if key]" or "[if key=value]" at the start of a line or of a list item.
var condition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(- )?\[if (\w+)(?:=([\w-]+))?\] `) })

// Themes returns the pack's failure prompt without the lines that the answers rule out.
// An agent that is shown a theme tends to find something for it, whether or not it applies.
func (p *Pack) Themes(answers map[string]bundle.Answer) string {
	var kept strings.Builder
	for line := range strings.Lines(p.Failures) {
		match := condition().FindStringSubmatch(line)
		switch {
		case match == nil:
			kept.WriteString(line)
		case holds(answers[match[2]], match[3]):
			kept.WriteString(match[1] + line[len(match[0]):])
		}
	}
	return kept.String()
}

// holds reports whether an answer has the value or, with no value, says anything at all.
func holds(given bundle.Answer, value string) bool {
	switch answer := given.Answer.(type) {
	case nil:
		return false
	case bool:
		return answer
	case []any:
		return slices.ContainsFunc(answer, func(item any) bool { return value == "" || strings.EqualFold(fmt.Sprint(item), value) })
	case map[string]any:
		return value == "" && len(answer) > 0 || holds(bundle.Answer{Answer: answer[value]}, "")
	case string:
		// Only the agent can tell what a person meant in their own words.
		return answer != "" && (value == "" || answer == value || given.Source == "user")
	}
	return true
}
