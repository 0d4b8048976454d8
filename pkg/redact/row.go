package redact

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/call"
)

// Row returns a redacted copy of row, and whether it differs. Ids, the model and the figures are kept.
func (r *Redactor) Row(row call.Row) (call.Row, bool) {
	// Everything is read before anything is replaced, so that what a later field reveals is also taken from an earlier one.
	found := false
	look := func(key, text string) string {
		found = len(r.find(labelled(key, text))) > 0 || found
		return text
	}
	if mapRow(row, look); !found {
		return row, false
	}
	return mapRow(row, r.Field), true
}

// mapRow copies row, passing each text that may be sensitive through change, with the key that it is stored under.
func mapRow(row call.Row, change func(key, text string) string) call.Row {
	tools := func(calls []call.ToolCall) []call.ToolCall {
		calls = slices.Clone(calls)
		for i := range calls {
			calls[i].Arguments = mapValue("", calls[i].Arguments, change)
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

func mapValue(key string, value any, change func(key, text string) string) any {
	var number string
	switch value := value.(type) {
	case string:
		return change(key, value)
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			items[i] = mapValue(key, item, change)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object[change("", name)] = mapValue(name, value[name], change)
		}
		return object
	case float64:
		number = strconv.FormatFloat(value, 'f', -1, 64)
	case int, int64, uint64:
		number = fmt.Sprint(value)
	case jsontext.Value:
		return jsontext.Value(change("", string(value)))
	case json.Number:
		number = value.String()
	default:
		return value
	}
	if changed := change(key, number); changed != number {
		return changed
	}
	return value
}
