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

func TestAReplyWhoseToolCallsWereDroppedIsNotGraded(t *testing.T) {
	for _, c := range []struct {
		finish, output, sent string
		tools                []llm.ToolCall
		graded               bool
	}{
		{finish: "tool_call"},
		{finish: "function_call"},
		{finish: "tool_use", output: "I will look that up."},
		{finish: "tool_calls", tools: []llm.ToolCall{{Name: "look_up"}}, graded: true},
		{finish: "tool_calls", sent: "{}", graded: true}, // the recorder saw the whole reply
		{finish: "stop", graded: true},
	} {
		call := &llm.Call{Row: llm.Row{Input: "When?", Output: c.output, ToolCalls: c.tools, FinishReason: c.finish}, HasReply: true}
		call.Sent.Body = c.sent
		if skip := Recorded(call).Skip; (skip == "") != c.graded {
			t.Errorf("%+v: skipped for %q", c, skip)
		}
	}
}
