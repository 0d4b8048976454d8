package prompt

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"evals/pkg/call"
)

// Record is the message that presents one row, which the caller has redacted.
// It starts with fixed words, because Claude Code runs a prompt that starts with a slash.
func Record(row *call.Row) string {
	return "Grade this record.\n\n" + fenced("record", render(row)) + "\n\nThe record has ended. Give your reply."
}

// fenced puts text between tags that it cannot hold: their code is the text's own digest.
// Unlike a random code, that leaves the prompt the same from run to run.
func fenced(name, text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("<%s-%x>\n%s\n</%[1]s-%[2]x>", name, sum[:8], strings.TrimRight(text, "\n"))
}

// render leaves out ids, tokens and latency: they differ between equal calls, and would defeat the cache.
func render(row *call.Row) string {
	var parts []string
	add := func(name, text string) {
		if text != "" {
			parts = append(parts, fenced(name, text))
		}
	}
	for i := range row.Steps {
		parts = append(parts, fmt.Sprintf("Step %d, %s:", i+1, row.Steps[i].CallSiteID), fenced("step", render(&row.Steps[i])))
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
		case "assistant", "tool":
			add(message.Role, message.Content)
		default:
			add("user", message.Content)
		}
		add("assistant-tool-calls", toolCalls(message.ToolCalls))
	}
	parts = append(parts, fenced("output", row.Output))
	add("output-tool-calls", toolCalls(row.ToolCalls))
	add("finish-reason", row.FinishReason)
	return strings.Join(parts, "\n")
}

func toolCalls(calls []call.ToolCall) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, tool := range calls {
		text.WriteString(tool.Name + " ")
		if encoder.Encode(tool.Arguments) != nil {
			fmt.Fprintln(&text, tool.Arguments)
		}
	}
	return text.String()
}
