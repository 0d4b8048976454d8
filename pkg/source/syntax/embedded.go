package syntax

import (
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// CodeOf returns the code of a file that may hold other things too.
func CodeOf(file, content string) string {
	code, _ := codeIn(file, content)
	return code
}

// codeIn returns the code of a file that may hold other things too. Lines keep their
// numbers, except in a notebook, for which lines gives the file's line of each.
func codeIn(file, content string) (code string, lines []int32) {
	switch strings.ToLower(path.Ext(file)) {
	case ".ipynb":
		return notebookCode(content)
	case ".vue", ".svelte":
		return between(content, "<script", "</script>"), nil
	case ".astro":
		return between(content, "---", "\n---"), nil
	case ".php":
		return between(content, "<?", "?>\n"), nil
	case ".rs":
		return withoutTests(content), nil
	}
	return content, nil
}

// withoutTests keeps only the line ends of a Rust file's test module.
func withoutTests(content string) string {
	code, rest, _ := strings.Cut(content, "\n#[cfg(test)]\nmod ")
	tests, after, _ := strings.Cut(rest, "\n}\n")
	if header, _, _ := strings.Cut(tests, "\n"); !strings.HasSuffix(header, "{") {
		return content
	}
	return code + strings.Repeat("\n", strings.Count(content[len(code):len(content)-len(after)], "\n")) + after
}

// between keeps what lies between the marks, and the line ends of the rest.
func between(content, opening, closing string) string {
	var code strings.Builder
	for content != "" {
		var outside, inside string
		outside, content, _ = strings.Cut(content, opening)
		inside, content, _ = strings.Cut(content, closing)
		code.WriteString(strings.Repeat("\n", strings.Count(outside, "\n")))
		code.WriteString(inside + strings.Repeat("\n", strings.Count(closing, "\n")))
	}
	return code.String()
}

// notebookCode joins the code cells of a notebook. It keeps those before a fault in the JSON.
func notebookCode(content string) (string, []int32) {
	var code strings.Builder
	var lines, cellLines []int32
	var cell []string
	var key, cellType string
	line, offset := int32(1), 0
	decoder := jsontext.NewDecoder(strings.NewReader(content), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	const cellDepth = 3
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return code.String(), lines
		}
		depth := decoder.StackDepth()
		_, count := decoder.StackIndex(depth)
		switch {
		case token.Kind() == '}' && depth == cellDepth-1:
			if cellType == "code" {
				code.WriteString(strings.Join(cell, ""))
				lines = append(lines, cellLines...)
			}
			cell, cellLines, cellType = nil, nil, ""
		case token.Kind() != '"' || depth < cellDepth:
		case depth == cellDepth && count%2 == 1:
			key = token.String()
		case key == "cell_type":
			cellType = token.String()
		case key == "source":
			end := int(decoder.InputOffset())
			line, offset = line+int32(strings.Count(content[offset:end], "\n")), end
			for text := range strings.Lines(token.String()) {
				if strings.HasPrefix(text, "!") || strings.HasPrefix(text, "%") {
					text = "" // a shell escape or a magic
				}
				cell, cellLines = append(cell, strings.TrimSuffix(text, "\n")+"\n"), append(cellLines, line)
			}
		}
	}
}
