package check

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/pattern"
	"evals/pkg/base/yamldoc"
)

type block struct{ language, code string }

// fenced separates Markdown's fenced blocks from the text around them. A block that is never closed runs to the end.
func fenced(text string) (blocks []block, outside string) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return nil, text
	}
	var prose, code strings.Builder
	var fence, language string
	closeBlock := func() {
		blocks, fence = append(blocks, block{language, strings.TrimRight(code.String(), "\r\n")}), ""
		code.Reset()
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			closeBlock()
		case fence != "" && strings.HasSuffix(trimmed, fence) && !strings.Contains(trimmed[:len(trimmed)-len(fence)], fence[:1]):
			code.WriteString(line[:strings.LastIndex(line, fence)]) // models often close on the last line of code
			closeBlock()
		case fence != "":
			code.WriteString(line)
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			info := strings.TrimLeft(trimmed, trimmed[:1])
			fence = trimmed[:len(trimmed)-len(info)]
			language, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(info)), " ")
			if inline, after, closed := strings.Cut(info, fence); closed {
				code.WriteString(strings.TrimSpace(strings.TrimPrefix(inline, "json")))
				prose.WriteString(after + "\n")
				closeBlock()
			}
		default:
			prose.WriteString(line)
		}
	}
	if fence != "" {
		closeBlock()
	}
	return blocks, prose.String()
}

func codeBlocks(text string, language string) []string {
	found, wanted := []string{}, fullName(strings.ToLower(language))
	blocks, _ := fenced(text)
	for _, b := range blocks {
		if wanted == "" || fullName(b.language) == wanted {
			found = append(found, b.code)
		}
	}
	return found
}

func fullName(language string) string {
	names := []string{"py", "python", "js", "javascript", "ts", "typescript", "sh", "bash", "shell", "bash", "yml", "yaml", "golang", "go"}
	if at := slices.Index(names, language); at%2 == 0 {
		return names[at+1]
	}
	return language
}

func unfence(text string) string {
	if blocks, _ := fenced(text); len(blocks) > 0 {
		return blocks[0].code
	}
	return text
}

var inlineCode = pattern.Lazy("``[^\n]+?``|`[^`\n]+`")

func prose(text string) string {
	if _, text = fenced(text); !strings.Contains(text, "`") {
		return text
	}
	return inlineCode().ReplaceAllString(text, " ")
}

var codeLine = pattern.Lazy(`^(?:(?:import [\w.]+(?: as \w+)?|from [\w.]+ import .*|</?[a-zA-Z][^>]*>.*|[\w.]+\(.*\))$|(?:def|class|func|function|const|let|var|export) [\w{\[].*[=(:{]|[\w.]+ ?:?= ?\S)|^\}|[;{]$`)

func looksLikeCode(text string) bool {
	_, outside := fenced(text)
	all := lines(outside)
	code := 0
	for _, line := range all {
		if codeLine().MatchString(line) {
			code++
		}
	}
	return 3*code >= max(len(all), 1) && parseJSON(text) == nil
}

// findJSON does not look inside a value that is cut off, whose parts would pass for the whole.
func (e *evaluation) findJSON(text string) any {
	var largest string
	for at := 0; ; {
		next := strings.IndexAny(text[at:], "{[")
		if next < 0 {
			return parseJSON(largest)
		}
		at += next
		e.spend(20 * itemSteps)
		decoder := jsontext.NewDecoder(strings.NewReader(text[at:]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		var err error
		for ok := true; ok; ok = err == nil && decoder.StackDepth() > 0 {
			_, err = decoder.ReadToken()
		}
		read := int(decoder.InputOffset())
		if err == nil && read > len(largest) {
			largest = text[at : at+read]
		}
		at += max(read, 1)
	}
}

func (e *evaluation) parseYAML(text string) any {
	const stepsPerByte = 50
	e.spend(stepsPerByte * len(text))
	root, err := yamldoc.ParseValue("", []byte(text))
	if err != nil {
		return nil
	}
	encoded := yamldoc.AppendJSON(nil, root)
	e.spend(textSteps * len(encoded)) // aliases may have made it longer
	return parseJSON(string(encoded))
}
