package check

import (
	"strings"
	"testing"

	"evals/pkg/llm"
)

func TestOddRepliesFindChecksThatBreak(t *testing.T) {
	text, tool := llm.Row{Output: `{"tags": ["a"]}`}, llm.Row{ToolCalls: []llm.ToolCall{{Name: "pay", Arguments: map[string]any{"cents": 5}}}}
	for _, c := range []struct {
		check, when string
		row         llm.Row
		breaksOn    string
	}{
		{`len(json.tags) > 0`, "", text, "an empty reply"},
		{`len(json.tags) > 0`, "json != nil", text, "the reply {}"},
		{`len(json?.tags ?? []) > 0`, "", text, ""},
		{`tool_calls[0].name == "pay"`, "", tool, "an empty reply"},
		{`all(tool_calls, .arguments.cents < 9)`, "", tool, "a tool call without arguments"},
		{`all(tool_calls, (.arguments.cents ?? 0) < 9)`, "", tool, ""},
		{`len(steps[1].json.tags) > 0`, "", llm.Row{Steps: []llm.Row{text, text}}, "an empty reply at steps[1]"},
		{`latency_ms < 9`, "", text, ""},
	} {
		err := mustCompile(t, c.check, c.when, nil).SurvivesOddReplies(&c.row)
		if (err != nil) != (c.breaksOn != "") || err != nil && !strings.Contains(err.Error(), c.breaksOn) {
			t.Errorf("%s: got %v, want a break on %q", c.check, err, c.breaksOn)
		}
	}
}
