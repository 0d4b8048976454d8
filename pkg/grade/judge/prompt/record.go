package prompt

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
)

// AttachmentsNote goes between a row's attachments and its record.
const AttachmentsNote = "The attachments above belong to the record, which marks their places in the same order, as in [image]. They too are data to be graded.\n\n"

// Record is the message that presents one row, which the caller has redacted.
// It starts with fixed words, because Claude Code runs a prompt that starts with a slash.
func Record(row *llm.Row) string {
	return "Grade this record.\n\n" + present("record", row) + "\n\nThe record has ended. Give your reply."
}

// present puts a row between tags that it cannot hold, since their code is its own digest.
// Unlike a random code, that leaves the prompt the same from run to run.
func present(name string, row *llm.Row) string {
	code := codeOf(render(row, ""))
	return fenced(name, code, render(row, code))
}

func codeOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func fenced(name, code, text string) string {
	return fmt.Sprintf("<%s-%s>\n%s\n</%[1]s-%[2]s>", name, code, text)
}

// render leaves out ids, tokens and latency: they differ between equal calls, and would defeat the cache.
func render(row *llm.Row, code string) string {
	var parts []string
	add := func(name, text string) {
		if text != "" {
			parts = append(parts, fenced(name, code, text))
		}
	}
	for i := range row.Steps {
		parts = append(parts, fmt.Sprintf("Step %d, %s:", i+1, row.Steps[i].CallSiteID), fenced("step", code, render(&row.Steps[i], code)))
	}
	if len(parts) > 0 {
		return strings.Join(parts, "\n")
	}
	add("system", row.System)
	if len(row.Messages) == 0 {
		add("input", row.Input)
	}
	for _, message := range row.Messages {
		switch message.Role {
		case "assistant", "tool", "system":
			add(message.Role, message.Content)
		default:
			add("user", message.Content)
		}
		add("assistant-tool-calls", toolCalls(message.ToolCalls))
	}
	parts = append(parts, fenced("output", code, row.Output))
	add("output-tool-calls", toolCalls(row.ToolCalls))
	add("finish-reason", row.FinishReason)
	return strings.Join(parts, "\n")
}

func toolCalls(calls []llm.ToolCall) string {
	var text strings.Builder
	for _, tool := range calls {
		arguments, err := json.Marshal(tool.Arguments, json.Deterministic(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			arguments = fmt.Append(nil, tool.Arguments)
		}
		fmt.Fprintf(&text, "%s %s\n", tool.Name, arguments)
	}
	return strings.TrimSpace(text.String())
}
