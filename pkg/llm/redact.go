package llm

import (
	"slices"

	"evals/pkg/base/redact"
)

// Redacted returns a redacted copy of row, and whether it differs. Ids, the model and the figures are kept.
func (row Row) Redacted() (Row, bool) { return row.RedactedBy(new(redact.Redactor)) }

// RedactedBy is Redacted with a redactor whose placeholders other texts share.
func (row Row) RedactedBy(r *redact.Redactor) (Row, bool) { return redact.Whole(r, row, mapRow) }

// mapRow copies row, passing each text that may be sensitive through change, with the key that it is stored under.
func mapRow(row Row, change redact.Change) Row {
	tools := func(calls []ToolCall) []ToolCall {
		calls = slices.Clone(calls)
		for i := range calls {
			calls[i].Arguments = redact.MapValue("", calls[i].Arguments, change)
		}
		return calls
	}
	row.System, row.Input = change("", row.System), change("", row.Input)
	row.Messages, row.Steps = slices.Clone(row.Messages), slices.Clone(row.Steps)
	for i, message := range row.Messages {
		row.Messages[i].Content, row.Messages[i].ToolCalls = change("", message.Content), tools(message.ToolCalls)
	}
	for i, step := range row.Steps {
		row.Steps[i] = mapRow(step, change)
	}
	row.Output, row.ToolCalls = change("", row.Output), tools(row.ToolCalls)
	return row
}
