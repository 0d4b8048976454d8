//go:build e2e

package traces

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"evals/pkg/grade/rows"
	"evals/pkg/llm"
	"evals/pkg/trace/telemetry"
)

// agentReplies has each API's body, then what goes into it to call two tools, and to answer.
var agentReplies = map[string][3]string{
	"/v1/chat/completions": {
		`{"id":"c","object":"chat.completion","created":1,"model":"small","choices":[{"index":0,%s}],"usage":{"prompt_tokens":100,"completion_tokens":30,
		"total_tokens":130,"prompt_tokens_details":{"cached_tokens":60},"completion_tokens_details":{"reasoning_tokens":10}}}`,
		`"finish_reason":"tool_calls","message":{"role":"assistant","content":null,"tool_calls":[
		{"id":"a","type":"function","function":{"name":"stock","arguments":"{\"part\":\"chain\"}"}},
		{"id":"b","type":"function","function":{"name":"stock","arguments":"{\"part\":\"bell\"}"}}]}`,
		`"finish_reason":"stop","message":{"role":"assistant","content":"Soon."}`,
	},
	"/v1/responses": {
		`{"id":"r","object":"response","created_at":1,"model":"small","status":"completed","instructions":"` + agentPrompt + `",
		"output":[{"type":"reasoning","id":"t","summary":[{"type":"summary_text","text":"Hm."}]},%s],"usage":{"input_tokens":100,"output_tokens":30,
		"total_tokens":130,"input_tokens_details":{"cached_tokens":60},"output_tokens_details":{"reasoning_tokens":10}}}`,
		`{"type":"function_call","id":"f","call_id":"a","name":"stock","arguments":"{\"part\":\"chain\"}"},
		{"type":"function_call","id":"g","call_id":"b","name":"stock","arguments":"{\"part\":\"bell\"}"}`,
		`{"type":"message","id":"m","role":"assistant","content":[{"type":"output_text","text":"Soon.","annotations":[]}]}`,
	},
	"/v1/messages": {
		`{"id":"m","type":"message","role":"assistant","model":"small","content":[{"type":"thinking","thinking":"Hm.","signature":"cw=="},%s,
		"usage":{"input_tokens":40,"cache_read_input_tokens":60,"output_tokens":30}}`,
		`{"type":"tool_use","id":"a","name":"stock","input":{"part":"chain"}},{"type":"tool_use","id":"b","name":"stock","input":{"part":"bell"}}],"stop_reason":"tool_use"`,
		`{"type":"text","text":"Soon."}],"stop_reason":"end_turn"`,
	},
}

const agentPrompt = "You answer for a bicycle shop. Never promise a date."

func agentModel(w http.ResponseWriter, r *http.Request) {
	reply, step := agentReplies[r.URL.Path], 1
	if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte("in stock")) {
		step = 2
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, reply[0], reply[step])
}

// said is a row as one line.
func said(row *llm.Row) string {
	var line strings.Builder
	line.WriteString(row.System)
	for _, message := range append(slices.Clip(row.Messages), row.AsReply()) {
		line.WriteString(" | " + message.Role + ": " + message.Content)
		for _, call := range message.ToolCalls {
			fmt.Fprint(&line, call.Name, call.Arguments)
		}
	}
	return line.String()
}

func TestGradersSeeWhatTheModelSent(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(agentModel))
	t.Cleanup(server.Close)
	const asking = agentPrompt + " | user: Is my bicycle ready? | assistant: stockmap[part:chain]stockmap[part:bell]"
	for producer := range strings.FieldsSeq(`ai-sdk ai-sdk-hidden anthropic anthropic-hidden langfuse-chat langfuse-responses langfuse-langchain
		openinference-responses openinference-hidden openinference-langchain openinference-langchain-anthropic openllmetry`) {
		t.Run(producer, func(t *testing.T) {
			t.Parallel()
			set, err := telemetry.Open([]string{"-"}, telemetry.Options{Stdin: bytes.NewReader(run(t, "node", "agent.js", producer, server.URL))})
			if err != nil {
				t.Fatal(err)
			}
			defer set.Close()
			var got []string
			if err := set.Each(func(c *llm.Call) error {
				line := "not graded"
				if item := rows.Recorded(c); item.Skip == "" {
					line = said(&item.Row)
				}
				if c.TokensIn == nil || c.TokensOut == nil || *c.TokensIn != 100 || *c.TokensOut != 30 {
					line += " with the wrong tokens"
				}
				got = append(got, line)
				return nil
			}); err != nil {
				t.Fatal(err)
			}
			want := []string{asking, asking + " | tool: in stock | tool: in stock | assistant: Soon."}
			if strings.HasSuffix(producer, "-hidden") {
				want = []string{"not graded", "not graded"}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
