package yamldoc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"evals/pkg/base/finding"
)

// syntaxError turns yaml.v3's "yaml: line 3: problem" into a finding.
func syntaxError(name string, data []byte, err error) error {
	if at := bytes.Index(append([]byte("\n"), data...), []byte("\n<<<<<<< ")); at >= 0 {
		line := bytes.Count(data[:at], []byte("\n")) + 1
		return finding.Finding{File: name, Line: line, Rule: Rule, Message: "the file holds the markers of an unfinished git merge"}
	}
	problem := finding.Finding{File: name, Rule: Rule, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if place, rest, ok := strings.Cut(problem.Message, ": "); ok {
		if line, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			problem.Line, problem.Message = line, rest
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		readable := bytes.IndexFunc(data, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		problem.Line, problem.Message = bytes.Count(data[:readable], []byte("\n"))+1, "the text is not UTF-8; save the file as UTF-8"
		return problem
	}
	problem.Message = "not valid YAML: " + problem.Message + likelyCause(data, problem)
	return problem
}

// likelyCause looks around the reported line, which can be one off, for the slips that yaml.v3's words do not suggest.
func likelyCause(data []byte, problem finding.Finding) string {
	number := 0
	for line := range strings.Lines(string(data)) {
		if number++; number < problem.Line-1 {
			continue
		} else if number > problem.Line+1 {
			break
		}
		switch text := strings.TrimLeft(line, " "); {
		case strings.HasPrefix(text, "```"):
			return fmt.Sprintf("; remove the Markdown fence on line %d", number)
		case strings.HasPrefix(text, "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, and YAML needs spaces", number)
		case strings.HasPrefix(text, "\u00a0") || strings.Contains(text, ":\u00a0"):
			return fmt.Sprintf("; line %d has a no-break space where YAML needs a plain one", number)
		}
	}
	if strings.HasPrefix(problem.Message, "mapping values are not allowed") {
		return `; check the indentation, and put text that holds ": " in quotes`
	}
	return ""
}
