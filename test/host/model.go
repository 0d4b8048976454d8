//go:build e2e

package host

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
)

// Script plays the model. It is called for one request at a time, though conversations interleave.
type Script func(*Request) Reply

// Reply is what the model says. Without calls it ends the turn.
type Reply struct {
	Text  string
	Calls []Call
}

// Call is the use of one tool.
type Call struct {
	Tool  string
	Input map[string]any
}

// Say ends the turn with that text.
func Say(text string) Reply { return Reply{Text: text} }

// Use calls tools, side by side.
func Use(calls ...Call) Reply { return Reply{Calls: calls} }

func Bash(command string) Call { return Call{"Bash", map[string]any{"command": command}} }

func Read(path string) Call { return Call{"Read", map[string]any{"file_path": path}} }

func Write(path, content string) Call {
	return Call{"Write", map[string]any{"file_path": path, "content": content}}
}

// Agent starts a subagent, in the background or not as the session's Agents setting has it.
func Agent(kind, prompt string) Call {
	return Call{"Agent", map[string]any{"subagent_type": kind, "description": "scripted task", "prompt": prompt}}
}

// maxRequests stops a script that is going round in circles.
const maxRequests = 2000

// model serves the Messages API from a script, and keeps the result of every tool call.
type model struct {
	t      testing.TB
	script Script

	mu       sync.Mutex
	requests int
	results  []Result
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	var request Request
	if err := json.UnmarshalRead(r.Body, &request, anyCase); err != nil {
		m.t.Errorf("unreadable request from Claude Code: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	id, reply := m.answer(&request)
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, id, request.Model, reply)
}

func (m *model) answer(request *Request) (id int, reply Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results = append(m.results, request.Results()...)
	if m.requests++; m.requests > maxRequests {
		m.t.Errorf("more than %d requests", maxRequests)
		return m.requests, Say("Giving up.")
	}
	return m.requests, m.script(request)
}

func (m *model) toolResults() []Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

func stream(w io.Writer, id int, modelName string, reply Reply) {
	type object = map[string]any
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	index := 0
	block := func(start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
		index++
	}

	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", id), "type": "message", "role": "assistant", "model": modelName, "content": []any{},
		"usage": object{"input_tokens": 10, "output_tokens": 1},
	}})
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text})
	}
	stop := "end_turn"
	for n, call := range reply.Calls {
		stop = "tool_use"
		input, _ := json.Marshal(call.Input)
		block(object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", id, n), "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": string(input)})
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}})
	send("message_stop", object{})
}
