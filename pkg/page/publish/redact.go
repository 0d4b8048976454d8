package publish

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// redactFile returns text itself when it holds nothing sensitive. Name is the file in messages.
func redactFile(name, file, text string) (string, error) {
	switch {
	case strings.Contains(text, "\x00"):
		return "", fmt.Errorf("%s is not text; save it as UTF-8", name)
	case strings.HasPrefix(file, bundle.GradersDir+"/") || file == bundle.LockFile:
		return text, nil // a redacted grader would decide something else, and the lock holds only ids, paths and hashes
	case isDataset(file):
		return redactRows(text), nil
	case file == bundle.PageFile:
		return redactPage(text), nil
	case path.Ext(file) == ".yaml":
		return redactYAML(name, text)
	}
	return redact.Text(text), nil
}

func redactRows(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		clean := redact.JSON(line)
		var row map[string]jsontext.Value
		if clean != line && json.Unmarshal([]byte(clean), &row) == nil && string(row["redaction_state"]) != `"`+llm.Redacted+`"` {
			row["redaction_state"] = jsontext.Value(`"partial"`)
			if marked, err := json.Marshal(row, json.Deterministic(true)); err == nil {
				clean = string(marked) + "\n"
			}
		}
		out.WriteString(clean)
	}
	return out.String()
}

var dataElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<script[^>]*application/json[^>]*>`) })

func redactPage(page string) string {
	var out strings.Builder
	var redactor redact.Redactor
	for {
		opening := dataElement().FindStringIndex(page)
		if opening == nil {
			return out.String() + redactor.Text(page)
		}
		data, _, _ := strings.Cut(page[opening[1]:], "</script")
		clean := redactor.JSON(data)
		if clean != data { // a rewritten string has lost the escapes that kept it inside the element
			clean = strings.ReplaceAll(clean, "<", `\u003c`)
		}
		out.WriteString(redactor.Text(page[:opening[1]]) + clean)
		page = page[opening[1]+len(data):]
	}
}
