package record

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"evals/pkg/call"
	"evals/pkg/loose"
)

// history has the turns that the Responses API keeps for a product, which then sends only an id and what is new.
type history struct {
	mu      sync.Mutex
	threads map[string]*thread
}

// thread is all that was said up to a response, or so far in a conversation.
type thread struct {
	messages []call.Message
	known    chan struct{}
}

func (h *history) thread(id string) *thread {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.threads[id] == nil {
		h.threads[id] = &thread{known: make(chan struct{})}
	}
	return h.threads[id]
}

// complete puts the earlier turns before the call's own, and remembers all under the ids that continue it.
func (h *history) complete(c *call.Call, request *loose.Value, responseID string) {
	conversation := cmp.Or(request.Get("conversation").Get("id"), request.Get("conversation")).Str()
	if id := cmp.Or(request.Get("previous_response_id").Str(), conversation); id != "" {
		// A client has the end of a reply a moment before that call is kept.
		const moment = 250 * time.Millisecond
		earlier := h.thread(id)
		select {
		case <-earlier.known:
		case <-time.After(moment):
		}
		h.mu.Lock()
		c.Messages = slices.Concat(earlier.messages, c.Messages)
		h.mu.Unlock()
	}
	for _, id := range []string{responseID, conversation} {
		if id == "" || c.Failed || request.Get("store").Str() == "false" {
			continue
		}
		t := h.thread(id)
		h.mu.Lock()
		if t.messages == nil {
			close(t.known)
		}
		t.messages = append(slices.Clone(c.Messages), call.Message{Role: call.RoleAssistant, Content: c.Output, ToolCalls: c.ToolCalls})
		h.mu.Unlock()
	}
}
