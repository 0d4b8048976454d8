package task

import (
	"cmp"
	"slices"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/notes"
)

// conversationsRead returns those of a site's conversations that have been read, and that pick takes.
func (snap *Snapshot) conversationsRead(site string, pick func(*notes.Entry) bool) (picked []*notes.Conversation, err error) {
	for _, batch := range snap.Book.ReadAt(site) {
		conversations, err := batch.Conversations(snap.Files)
		if err != nil {
			return nil, InputError{Err: err}
		}
		for i, entry := range batch.Entries {
			if pick(entry) {
				picked = append(picked, conversations[i])
			}
		}
	}
	return picked, nil
}

// KnownCalls returns, once each, the site's sampled rows and the turns of the conversations that were read.
// With lastOnly, a conversation that was read gives only its last turn.
func (snap *Snapshot) KnownCalls(site *bundle.Site, lastOnly bool) ([]llm.Call, error) {
	sampled, err := snap.RealRows(site)
	if err != nil {
		return nil, err
	}
	conversations, err := snap.conversationsRead(site.ID, func(*notes.Entry) bool { return true })
	var calls []llm.Call
	for _, c := range conversations {
		for n := 1; n <= len(c.Turns); n++ {
			call := llm.Call{Row: c.Row(n), Turn: n}
			if i := slices.IndexFunc(sampled, func(s llm.Call) bool {
				return cmp.Or(s.ID, s.SpanID) == call.ID || s.SessionID == c.ID && len(s.Messages) == len(call.Messages) && s.Output == call.Output
			}); i >= 0 {
				call = sampled[i] // which also has its usage and settings
				sampled = slices.Delete(sampled, i, i+1)
			}
			if call.CallSiteID, call.SessionID = site.ID, c.ID; !lastOnly || n == len(c.Turns) {
				calls = append(calls, call)
			}
		}
	}
	return append(sampled, calls...), err
}

// AllReadRows returns every turn of the site's conversations that were read.
func (snap *Snapshot) AllReadRows(site *bundle.Site) (rows []llm.Row, err error) {
	conversations, err := snap.conversationsRead(site.ID, func(*notes.Entry) bool { return true })
	for _, c := range conversations {
		for n := range c.Turns {
			row := c.Row(n + 1)
			row.CallSiteID = site.ID
			rows = append(rows, row)
		}
	}
	return rows, err
}
