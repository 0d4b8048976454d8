package run

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
)

func TestConversationsAreCountedInAnyOrder(t *testing.T) {
	const count = 3 * results.MostConversationIDs
	var seen conversations
	var want []string
	for _, position := range rand.New(rand.NewPCG(1, 2)).Perm(4 * count) {
		seen.add(&rows.Item{Conversation: fmt.Sprint("chat-", position%count)}, position)
	}
	for i := range results.MostConversationIDs {
		want = append(want, fmt.Sprint("chat-", i))
	}
	if got := seen.among(seen); got.Failed != count || got.Of != count || !slices.Equal(got.IDs, want) {
		t.Errorf("got %+v", got)
	}
}
