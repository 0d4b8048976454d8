package run

import (
	"hash/maphash"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/suite/notes"
)

// conversations counts distinct conversations, and keeps the ids of only the first few. The zero value is empty.
type conversations struct {
	hashes []uint64
	// first is in the order of each one's first row.
	first []placedID
}

type placedID struct {
	id       string
	position int
}

var idSeed = maphash.MakeSeed()

func (c *conversations) add(item *rows.Item, position int) {
	id := item.Conversation
	if item.Whole != nil {
		id = item.Whole.ID
	} else if at := strings.LastIndexByte(item.ID, '#'); item.Saved && at > 0 {
		id = item.ID[:at]
	}
	if id == "" || item.Case != "" {
		return
	}
	if hash := maphash.String(idSeed, id); len(c.hashes) == 0 || c.hashes[len(c.hashes)-1] != hash {
		c.hashes = append(c.hashes, hash)
	}
	at, _ := slices.BinarySearchFunc(c.first, position, func(p placedID, position int) int { return p.position - position })
	if same := func(p placedID) bool { return p.id == id }; at < results.MostConversationIDs && !slices.ContainsFunc(c.first[:at], same) {
		c.first = slices.Insert(slices.DeleteFunc(c.first, same), at, placedID{strings.Clone(id), position})
		c.first = c.first[:min(len(c.first), results.MostConversationIDs)]
	}
}

func (c *conversations) count() int {
	return len(slices.Compact(slices.Sorted(slices.Values(c.hashes))))
}

// among reports the failing conversations as a part of all, or nil if there are none.
func (c *conversations) among(all conversations) *results.Conversations {
	if len(c.hashes) == 0 {
		return nil
	}
	return &results.Conversations{Failed: c.count(), Of: all.count(), IDs: lists.Map(c.first, func(p placedID) string { return notes.PublicID(p.id) })}
}
