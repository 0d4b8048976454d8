package task

import (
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

// ReadRows returns every turn of the site's conversations in which their readers found nothing wrong.
func (snap *Snapshot) ReadRows(site *bundle.Site) ([]llm.Row, error) {
	return snap.turnsRead(site, func(e *notes.Entry) bool { return e.Verdict == bundle.Pass })
}

// AllReadRows also has the turns of those that failed.
func (snap *Snapshot) AllReadRows(site *bundle.Site) ([]llm.Row, error) {
	return snap.turnsRead(site, func(*notes.Entry) bool { return true })
}

func (snap *Snapshot) turnsRead(site *bundle.Site, pick func(*notes.Entry) bool) (rows []llm.Row, err error) {
	conversations, err := snap.conversationsRead(site.ID, pick)
	for _, c := range conversations {
		for n := range c.Turns {
			row := c.Row(n + 1)
			row.CallSiteID = site.ID
			rows = append(rows, row)
		}
	}
	return rows, err
}
