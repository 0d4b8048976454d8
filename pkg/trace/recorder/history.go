package recorder

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"evals/pkg/base/spool"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/loose"
	"evals/pkg/llm"
)

// history has the turns that the Responses API keeps for a product, which then sends only an id and what is new.
// Any response may be continued, so all are kept, in a temporary file. Memory holds only their places.
type history struct {
	mu     sync.Mutex
	latest map[string]place // by the id of a response or a conversation
	grown  chan struct{}    // closed and replaced when latest changes
	turns  spool.File
	err    error
}

// place is where a turn is in the file. The zero value is no turn.
type place struct{ Offset, Size int64 }

// turn is what one call added to those before it.
type turn struct {
	Parent   place
	Messages []llm.Message
}

// complete puts the earlier turns before the call's own, and remembers all under the ids that continue it.
func (h *history) complete(c *llm.Call, request *loose.Value, responseID string) {
	conversation := cmp.Or(request.Get("conversation").Get("id"), request.Get("conversation")).Str()
	own := turn{Messages: append(slices.Clone(c.Messages), llm.Message{Role: llm.RoleAssistant, Content: c.Output, ToolCalls: c.ToolCalls})}
	if id := cmp.Or(request.Get("previous_response_id").Str(), conversation); id != "" {
		own.Parent = h.await(id)
		earlier, err := h.read(own.Parent)
		if err != nil {
			c.Failed, c.Error = true, "the call was passed on, but its earlier turns could not be kept: "+err.Error()
		}
		c.Messages = append(earlier, c.Messages...)
	}
	if !c.Failed && request.Get("store").Str() != "false" {
		h.write(own, responseID, conversation)
	}
}

// await allows for a client that has the end of a reply a moment before that call is kept.
func (h *history) await(id string) place {
	moment := time.After(250 * time.Millisecond)
	for {
		h.mu.Lock()
		at, known := h.latest[id]
		grown := h.grown
		h.mu.Unlock()
		if known {
			return at
		}
		select {
		case <-grown:
		case <-moment:
			return place{}
		}
	}
}

// read returns all that was said up to the end of a turn.
func (h *history) read(at place) ([]llm.Message, error) {
	h.mu.Lock()
	err := h.err
	h.mu.Unlock()
	var messages []llm.Message
	for err == nil && at.Size > 0 {
		var t turn
		data := make([]byte, at.Size)
		if _, err = h.turns.ReadAt(data, at.Offset); err == nil {
			err = json.Unmarshal(data, &t, jsontext.AllowDuplicateNames(true))
		}
		slices.Reverse(t.Messages)
		messages, at = append(messages, t.Messages...), t.Parent
	}
	slices.Reverse(messages)
	return messages, err
}

func (h *history) write(t turn, ids ...string) {
	data := jsonText(t)
	h.mu.Lock()
	defer h.mu.Unlock()
	offset, err := h.turns.Append([]byte(data))
	h.err = cmp.Or(h.err, err)
	for _, id := range ids {
		h.latest[strings.Clone(id)] = place{offset, int64(len(data))} // the id is a slice of a whole body
	}
	close(h.grown)
	h.grown = make(chan struct{})
}
