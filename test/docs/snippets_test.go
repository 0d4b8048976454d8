package docs

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// snippet is text that may be a command line.
type snippet struct {
	text string
	// complete is false where a sentence mentions a command, and so may stop before a flag's value.
	complete bool
}

var (
	fenced     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	codeSpan   = regexp.MustCompile("``(.+?)``|`([^`]+)`")
	permission = regexp.MustCompile(`Bash\(([^)]*)\)`)
	skillHint  = regexp.MustCompile(`(?ms)^name: (\S+)$.*?^argument-hint: "(.*?)"$`)
	// Outside a shell block, a command starts its line or follows a prompt or a workflow's run key.
	commandLine = regexp.MustCompile(`(?m)^ *(?:(?:- )?run: |\$ )(.*)|^ *((?:evals |/evals:|bin/).*)`)
	// A message shows a command at its start, in quotes or after a colon.
	inMessage = regexp.MustCompile("(?m)(?:^|[`'\"]|: )(evals [^`'\"\n;:]*)|(/evals:\\w[^`'\"\n;]*)")
)

func inMarkdown(text string) (found []snippet) {
	for _, block := range fenced.FindAllStringSubmatch(text, -1) {
		language, body := block[1], block[2]
		if language == "sh" {
			found = append(found, inScript(body)...)
			continue
		}
		found = append(found, matches(commandLine, joinContinued(body), true)...)
		found = append(found, matches(codeSpan, body, false)...)
	}
	for paragraph := range strings.SplitSeq(fenced.ReplaceAllString(text, ""), "\n\n") {
		found = append(found, matches(codeSpan, paragraph, false)...)
	}
	if hint := skillHint.FindStringSubmatch(text); hint != nil {
		found = append(found, snippet{text: "/evals:" + hint[1] + " " + hint[2]})
	}
	return append(found, matches(permission, text, false)...)
}

func inScript(text string) (found []snippet) {
	for line := range strings.Lines(joinContinued(text)) {
		found = append(found, snippet{strings.TrimSpace(line), true})
	}
	return found
}

func inGoStrings(source string) (found []snippet) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			found = append(found, matches(inMessage, text, false)...)
		}
	}
	return found
}

func joinContinued(text string) string { return strings.ReplaceAll(text, "\\\n", " ") }

// matches makes a snippet of whichever group took part in each match.
func matches(pattern *regexp.Regexp, text string, complete bool) (found []snippet) {
	for _, groups := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, snippet{strings.Join(groups[1:], ""), complete})
	}
	return found
}
