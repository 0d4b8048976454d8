package scan

import (
	"cmp"
	"slices"
	"strings"

	"evals/pkg/base/pattern"
	"evals/pkg/base/words"
	"evals/pkg/source/flow"
	"evals/pkg/source/project"
	"evals/pkg/source/syntax"
)

// script is shell or PowerShell text: a file, or a step of a workflow.
type script struct {
	path       string
	source     string // of the whole file
	text       string
	above      int // lines of the file before the text
	function   string
	powerShell bool
	variables  map[string]string
	// callee, if set, is the function whose calls are sought in place of requests.
	callee string
}

func (s *scanner) scriptOf(source *project.Source) script {
	text := s.Text(source.Path)
	return script{path: source.Path, source: text, text: text, powerShell: source.Form == project.PowerShell}
}

var (
	variablePattern   = pattern.Lazy(`\$\{\{ *([^}]*?) *\}\}|\$\{(\w+)(?::?[-=]([^}]*))?[^}]*\}|\$(?:env:|script:|global:)?(\w+|[@*])`)
	assignmentPattern = pattern.Lazy(`^\$?(\w+)(\+?)=`)
	bodyModelPattern  = pattern.Lazy(`(?i)\bmodel"? *[:=] *["']([^"'{$]+)["']|/models/([\w.-]+):`)
)

// maxVariable bounds a variable's value, which could otherwise double with each assignment.
const maxVariable = 64 << 10

func (s *scanner) inScript(sc script) (calls []*call) {
	if sc.variables == nil {
		sc.variables = map[string]string{}
	}
	for _, command := range syntax.Commands(sc.text, sc.powerShell) {
		if code := command.Words[len(command.Words)-1]; sc.callee == "" && strings.Contains(code, "\n") && slices.ContainsFunc(command.Words, isPython) {
			calls = append(calls, s.inEmbedded(sc, ".py", sc.above+strings.Count(sc.text[:max(0, strings.Index(sc.text, code))], "\n"), code)...)
		}
		line := sc.expandAll(command.Words)
		if line = sc.assign(command.Words, line); len(line) == 0 {
			continue
		}
		for source := command.Piped; source != nil && len(line) < 200; source = source.Piped {
			line = append(line, `"`+strings.Join(sc.expandAll(source.Words[1:]), " ")+`"`)
		}
		if found := cmp.Or(s.taughtCommand(sc, line), sc.callIn(line)); found != nil {
			found.Place, found.source = Place{sc.path, sc.above + command.Line}, sc.source
			found.function = strings.Trim(sc.function+"."+command.Function, ".")
			if sc.callee != "" {
				line = line[slices.Index(line, sc.callee):]
			}
			s.addPrompts(found, line)
			found.arguments = commandValues(line)
			calls = append(calls, found)
		}
	}
	return calls
}

func isPython(word string) bool {
	return word == "python" || word == "python3" || strings.HasSuffix(word, ".py")
}

// inEmbedded finds the requests in code that a script or a workflow holds, below so many lines of its file.
func (s *scanner) inEmbedded(sc script, extension string, above int, code string) []*call {
	calls := s.inCode(^uint8(0), syntax.Parse(sc.path, syntax.LanguageOf(extension), strings.Repeat("\n", above)+code))
	for _, c := range calls {
		c.function = sc.function
	}
	return calls
}

func (sc script) callIn(line []string) *call {
	if sc.callee == "" {
		return requestOfCommand(line)
	}
	if at := slices.Index(line, sc.callee); at >= 0 && (slices.ContainsFunc(line[:at], runners.Matches) || !slices.Contains(line[:at], "") && startsCommand(line[:at])) {
		return &call{spelled: sc.callee}
	}
	return nil
}

func (sc script) expandAll(line []string) []string {
	expanded := make([]string, len(line))
	for i, word := range line {
		budget := maxVariable
		expanded[i] = variablePattern().ReplaceAllStringFunc(word, func(reference string) string {
			groups := variablePattern().FindStringSubmatch(reference)
			name := strings.TrimPrefix(groups[1], "env.") + groups[2] + groups[4]
			value := sc.variables[name]
			if value == "" {
				value = groups[3]
			}
			if budget -= len(value); value == "" || budget < 0 {
				return flow.Slot(name[strings.LastIndexByte(name, '.')+1:]).Marked
			}
			return value
		})
	}
	return expanded
}

// assign records the variables that a command sets, and returns the rest of it.
func (sc script) assign(written, line []string) []string {
	if words.List("export local readonly declare").Has(written[0]) {
		written, line = written[1:], line[1:]
	}
	switch {
	case len(written) > 2 && sc.powerShell && written[1] == "=":
		sc.variables[strings.TrimPrefix(written[0][strings.IndexByte(written[0], ':')+1:], "$")] = strings.Join(line[2:], " ")
		return line[2:]
	case len(written) > 2 && written[0] == "read": // read NAME <<EOF
		sc.variables[written[len(written)-2]] = line[len(line)-1]
	}
	for len(written) > 0 {
		groups := assignmentPattern().FindStringSubmatch(written[0])
		if groups == nil {
			break
		}
		_, value, _ := strings.Cut(line[0], "=")
		if strings.HasPrefix(value, "(") {
			value = " " + strings.ReplaceAll(strings.Trim(value, "()"), `"`, "")
		}
		if groups[2] == "+" {
			value = sc.variables[groups[1]] + value
		}
		sc.variables[groups[1]] = value[:min(len(value), maxVariable)]
		written, line = written[1:], line[1:]
	}
	return line
}

// spawnHelpers are in the names of the functions through which a script runs any program.
const spawnHelpers words.List = "run exec execute spawn retry process program external native timeout"

func requestOfCommand(line []string) *call {
	shown := make([]string, 0, len(line))
	for i, word := range line {
		word = flow.Text{Marked: word}.Shown()
		switch {
		case strings.HasPrefix(word, "@("): // a PowerShell array
			shown = append(shown, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("@(),+\"' \n", r) })...)
		case words.List("-filepath -argumentlist").Has(strings.ToLower(word)):
		case i == 0 && spawnHelpers.In(word) && !strings.ContainsAny(word, " /"):
			shown = append(shown, "exec")
		case i == 0 || line[i-1] == "-c" || strings.HasPrefix(word, " "):
			shown = append(shown, strings.Fields(word)...)
		case strings.ContainsAny(word, " \n") && !strings.HasPrefix(word, "-") || word == "":
			shown = append(shown, `"text"`)
		default:
			shown = append(shown, strings.Fields(word)...)
		}
	}
	if len(shown) == 0 || words.List("echo printf write-host log command which").Has(strings.ToLower(shown[0])) {
		return nil
	}
	if run, ok := agentIn(shown); ok {
		return &call{spelled: run.binary, invocation: run.invocation, provider: run.provider, facts: flow.Facts{Models: run.models}, request: true}
	}
	client := slices.IndexFunc(shown, func(word string) bool {
		return words.List("curl curl.exe wget invoke-restmethod invoke-webrequest irm iwr").Has(strings.ToLower(word))
	})
	if client < 0 || !startsCommand(shown[:client]) {
		return nil
	}
	text := flow.Text{Marked: strings.Join(line, " ")}.Shown()
	provider, ok := modelEndpoint(text, &flow.Facts{}, "")
	if !ok {
		return nil
	}
	found := &call{spelled: shown[client], invocation: HTTP, provider: provider, request: true}
	if groups := bodyModelPattern().FindStringSubmatch(text); groups != nil {
		found.facts.Models = []string{groups[1] + groups[2]}
	}
	return found
}

// addPrompts takes a command's prose, and the text files that it names, for its prompt.
func (s *scanner) addPrompts(c *call, line []string) {
	for i, word := range line {
		role := flow.Prompt
		if i > 0 && strings.Contains(line[i-1], "system") {
			role = flow.System
		}
		if i > 0 && words.List("-H --header -Headers -o --output > >> 2>").Has(line[i-1]) {
			continue
		}
		c.facts.NamesPrompt = c.facts.NamesPrompt || strings.HasPrefix(word, "$(") && flow.NamesPrompt(strings.Fields(word)[0])
		if strings.HasPrefix(word, "@(") { // of a PowerShell array, the strings
			s.addPrompts(c, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(`@()"'`, r) }))
			continue
		}
		text := flow.Literal(role, word, c.File, c.Line)
		text.Parts[0].Text = text.Anonymous()
		if !strings.HasPrefix(word, "$(cat ") || strings.Contains(word, "<<") {
			c.facts.Texts = append(c.facts.Texts, text)
		}
		for _, name := range strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \"'()<@", r) }) {
			if text.Words() >= 6 && !flow.NamesPrompt(name) {
				continue // prose that speaks of a file does not hold it
			}
			for _, file := range flow.TemplatePaths(s.Project, c.File, name, false) {
				c.facts.Texts = append(c.facts.Texts, flow.Literal(role, s.Text(file), file, 1))
			}
		}
	}
}
