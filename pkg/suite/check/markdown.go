package check

import (
	"cmp"
	"regexp"

	"evals/pkg/base/pattern"
)

var markup = []struct {
	kind    string
	pattern func() *regexp.Regexp
}{
	{"heading", pattern.Lazy(`(?m)^ {0,3}#{1,6}[ \t]+\S|\S[ \t\r]*\n {0,3}(?:={3,}|-{3,})[ \t\r]*$`)},
	{"bold", pattern.Lazy(`\*\*[^*\s](?:[^\n]*?[^*\s])?\*\*|(?:^|\W)__[^_\s](?:[^\n]*?[^_\s])?__(?:$|[^\w(.]|\.(?:\s|$))`)},
	{"italic", pattern.Lazy(`(?:^|[^\w*])\*[^*\s](?:[^*\n]*[^*\s])?\*(?:$|[^\w*])|(?:^|\W)_[^_\s](?:[^_\n]*[^_\s])?_(?:$|\W)`)},
	{"list", pattern.Lazy(`(?m)^[ \t]*(?:[-*+]|\d{1,3}[.)])[ \t]+\S`)},
	{"table", pattern.Lazy(`(?m)\|[^\n]*\n[ \t]*\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*(?::?-+:?[ \t]*)?)+\r?$`)},
	{"quote", pattern.Lazy(`(?m)^ {0,3}>[ \t]`)},
	{"link", pattern.Lazy(`\[[^\]\n]+\]\([^\s)]*[./#][^)\n]*\)`)},
}

// markdown lists the kinds of markup in a text. What is inside code is not markup.
func markdown(text string) []string {
	kinds, outside := []string{}, prose(text)
	for _, m := range markup {
		if m.pattern().MatchString(outside) {
			kinds = append(kinds, m.kind)
		}
	}
	if outside != text {
		kinds = append(kinds, "code")
	}
	return kinds
}

var linkTarget = pattern.Lazy(`\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)|(?m:^ {0,3}\[[^\]^][^\]\n]*\]:[ \t]*<?([^\s<>]*[./#][^\s<>]*))|<(\w+:[^\s<>]+)>|(?i:<\w(?:[^<>"']|"[^"]*"|'[^']*')*?\s(?:href|src)\s*=\s*["']?([^\s"'<>]+))`)

// links lists where a text's Markdown and HTML links and images point.
func links(text string) []string {
	targets := []string{}
	for _, match := range linkTarget().FindAllStringSubmatch(prose(text), -1) {
		targets = append(targets, cmp.Or(match[1:]...))
	}
	return targets
}
