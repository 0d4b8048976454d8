package llm

import (
	"slices"

	"evals/pkg/base/redact"
)

// Redacted returns a redacted copy of row, and whether it differs. Ids, the model and the figures are kept.
func (row Row) Redacted() (Row, bool) { return row.RedactedBy(new(redact.Redactor)) }

// RedactedBy is Redacted with a redactor whose placeholders other texts share. The parts of messages are left out,
// since no pattern finds personal data in an image or in encrypted reasoning.
func (row Row) RedactedBy(r *redact.Redactor) (Row, bool) {
	return redact.Whole(r, row.withoutParts(), Row.MapTexts)
}

func (row Row) withoutParts() Row {
	row.Messages, row.Steps = slices.Clone(row.Messages), slices.Clone(row.Steps)
	for i, message := range row.Messages {
		row.Messages[i].Parts, row.WholeRequest = nil, row.WholeRequest && message.Parts == nil
	}
	for i, step := range row.Steps {
		row.Steps[i] = step.withoutParts()
	}
	return row
}

// MapTexts copies row, passing each text that may be sensitive through change, with the key that it is stored under.
func (row Row) MapTexts(change redact.Change) Row {
	calls := func(calls []ToolCall) []ToolCall {
		calls = slices.Clone(calls)
		for i := range calls {
			calls[i].Arguments = redact.MapValue("", calls[i].Arguments, change)
		}
		return calls
	}
	row.System, row.Input = change("", row.System), change("", row.Input)
	row.Messages, row.Steps = slices.Clone(row.Messages), slices.Clone(row.Steps)
	question := ""
	for i, message := range row.Messages {
		row.Messages[i].Content, row.Messages[i].ToolCalls = change(question, message.Content), calls(message.ToolCalls)
		if question = ""; message.Role == RoleAssistant {
			question = redact.Question(message.Content)
		}
	}
	for i, step := range row.Steps {
		row.Steps[i] = step.MapTexts(change)
	}
	row.Output, row.ToolCalls = change("", row.Output), calls(row.ToolCalls)
	if row.Delivered != nil {
		row.Delivered = new(change("", *row.Delivered))
	}
	// Options come last, so that they do not renumber the placeholders in what a judge is sent.
	row.Tools = slices.Clone(row.Tools)
	for i := range row.Tools {
		tool := &row.Tools[i]
		tool.Description = change("", tool.Description)
		tool.Parameters, tool.Native = redact.MapValue("", tool.Parameters, change), redact.MapValue("", tool.Native, change)
	}
	if format := row.Format; format != nil && format.Schema != nil {
		row.Format = &Format{format.Name, []byte(change("", string(format.Schema))), format.Strict}
	}
	if row.Settings != nil {
		row.Settings, _ = redact.MapValue("", row.Settings, change).(map[string]any)
	}
	return row
}
