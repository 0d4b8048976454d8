package run

import (
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/suite/notes"
)

// conversations has, by a conversation's id, the position of its first row. The zero value is empty.
type conversations map[string]int

func (c *conversations) add(item *rows.Item, position int) {
	id := item.Conversation
	if item.Whole != nil {
		id = item.Whole.ID
	} else if at := strings.LastIndexByte(item.ID, '#'); item.Saved && at > 0 {
		id = item.ID[:at]
	}
	if first, known := (*c)[id]; id == "" || item.Case != "" || known && first <= position {
		return
	}
	if *c == nil {
		*c = conversations{}
	}
	(*c)[strings.Clone(id)] = position
}

// among reports the failing conversations as a part of all, or nil if there are none.
func (c *conversations) among(all conversations) *results.Conversations {
	if len(*c) == 0 {
		return nil
	}
	ids := slices.SortedFunc(maps.Keys(*c), func(a, b string) int { return (*c)[a] - (*c)[b] })
	return &results.Conversations{Failed: len(ids), Of: len(all), IDs: lists.Map(ids[:min(len(ids), results.MostConversationIDs)], notes.PublicID)}
}
