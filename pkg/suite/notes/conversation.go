package notes

import (
	"cmp"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Conversation is one that was chosen for reading, with personal data replaced.
type Conversation struct {
	ID       string        `json:"id"`
	System   string        `json:"system,omitempty"`
	Tools    []llm.Tool    `json:"tools,omitempty"`
	Messages []llm.Message `json:"messages"`
	// Turns has the model's own replies. The others in Messages were given to it, as examples or as history.
	Turns []Turn `json:"turns"`
}

// Turn is one reply of the model.
type Turn struct {
	// At is its place in Messages.
	At     int    `json:"at"`
	CallID string `json:"call_id,omitempty"`
	// System is set if the call had another system prompt than the conversation's last.
	System string `json:"system,omitempty"`
}

// Row is the call that made the nth reply, counted from 1.
func (c *Conversation) Row(n int) llm.Row {
	whole := &llm.Conversation{ID: c.ID, System: c.System, Options: llm.Options{Tools: c.Tools}, Messages: c.Messages}
	for _, turn := range c.Turns {
		whole.Turns = append(whole.Turns, llm.Turn{At: turn.At, CallID: turn.CallID})
	}
	row := whole.Row(n)
	row.System = cmp.Or(c.Turns[n-1].System, c.System)
	return row
}

// PublicID returns a conversation's id in a form that may be committed: a digest, if it holds personal data.
func PublicID(id string) string {
	if redact.Text(id) != id {
		return "id-" + bundle.Hash([]byte(id))[:10]
	}
	return id
}
