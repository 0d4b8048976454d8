//go:build e2e

package host

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// anyCase lets a field without a tag take the key of its name.
var anyCase = json.MatchCaseInsensitiveNames(true)

// Request is what Claude Code sent to the model: one conversation, the main thread's or an agent's.
type Request struct {
	Model    string
	System   Content
	Messages []Message
	Tools    []struct{ Name string }
}

// Message is one turn of a request.
type Message struct {
	Role    string
	Content Content
}

// Content is a list of blocks, also where the API was sent a bare string.
type Content []Block

// Block is text, a tool call or a tool result.
type Block struct {
	Type, Text string
	ID, Name   string
	Input      map[string]any
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    Content
}

func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c), anyCase)
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// String joins the text blocks.
func (c Content) String() string {
	var texts []string
	for _, block := range c {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Result is a tool call and what came of it.
type Result struct {
	Call
	ID, Output string
	IsError    bool
}

// Refused says that the host would not or could not make the call. A command that ran and failed was not refused.
func (r Result) Refused() bool { return r.IsError && !strings.HasPrefix(r.Output, "Exit code ") }

// Offers says whether the model may call that tool.
func (r *Request) Offers(tool string) bool {
	return slices.ContainsFunc(r.Tools, func(t struct{ Name string }) bool { return t.Name == tool })
}

// IsFirst says that the model has not yet spoken in this conversation.
func (r *Request) IsFirst() bool { return r.lastReply() < 0 }

// Opening is the first user message. For an agent it holds the prompt that it was given.
func (r *Request) Opening() string { return r.Messages[0].Content.String() }

// News is the text that arrived since the model last spoke: a person's message, a skill, a notification, a hook's context.
func (r *Request) News() string {
	var texts []string
	for _, message := range r.Messages[r.lastReply()+1:] {
		texts = append(texts, message.Content.String())
	}
	return strings.Join(texts, "\n")
}

// Notifications counts the background agents that have reported since the model last spoke.
func (r *Request) Notifications() int {
	const end = "</task-notification>"
	count := strings.Count(r.News(), end)
	for _, result := range r.Results() {
		count += strings.Count(result.Output, end)
	}
	return count
}

// Results are those of the tool calls in the model's last reply, in the order of the calls.
func (r *Request) Results() []Result {
	last := r.lastReply()
	if last < 0 {
		return nil
	}
	answers := map[string]Block{}
	for _, message := range r.Messages[last+1:] {
		for _, block := range message.Content {
			answers[block.ToolUseID] = block
		}
	}
	var results []Result
	for _, block := range r.Messages[last].Content {
		if block.Type == "tool_use" {
			answer := answers[block.ID]
			results = append(results, Result{Call{block.Name, block.Input}, block.ID, answer.Content.String(), answer.IsError})
		}
	}
	return results
}

func (r *Request) lastReply() int {
	for i, message := range slices.Backward(r.Messages) {
		if message.Role == "assistant" {
			return i
		}
	}
	return -1
}
