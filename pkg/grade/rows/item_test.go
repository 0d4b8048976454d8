package rows

import (
	"math/rand/v2"
	"testing"

	"evals/pkg/llm"
)

func TestAKeyDoesNotDependOnTheItemsBefore(t *testing.T) {
	random, keys := rand.New(rand.NewPCG(1, 2)), Keys{}
	for range 500 {
		item := &Item{ByInput: true}
		for range random.IntN(6) {
			item.Messages = append(item.Messages, llm.Message{Content: []string{"yes", "no"}[random.IntN(2)]})
		}
		if keys.Of(item) != item.Key() {
			t.Fatalf("another key for %v", item.Messages)
		}
	}
}

func TestAReplyWhoseToolCallsWereDroppedIsMarked(t *testing.T) {
	for _, c := range []struct {
		finish, output, sent string
		tools                []llm.ToolCall
		whole                bool
	}{
		{finish: "tool_call"},
		{finish: "function_call"},
		{finish: "tool_use", output: "I will look that up."},
		{finish: "tool_calls", tools: []llm.ToolCall{{Name: "look_up"}}, whole: true},
		{finish: "tool_calls", sent: "{}", whole: true}, // the recorder saw the whole reply
		{finish: "stop", whole: true},
	} {
		call := &llm.Call{Row: llm.Row{Input: "When?", Output: c.output, ToolCalls: c.tools, FinishReason: c.finish}, HasReply: true}
		call.Sent.Body = c.sent
		if missing := Recorded(call).ToolCallsMissing; missing == c.whole {
			t.Errorf("%+v: ToolCallsMissing is %v", c, missing)
		}
	}
}
