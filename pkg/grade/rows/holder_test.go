package rows_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"evals/pkg/grade/rows"
	"evals/pkg/llm"
)

// turn is a recorded call whose last text is the reply.
func turn(texts ...string) *rows.Item {
	item := &rows.Item{Row: llm.Row{ID: "span", Output: texts[len(texts)-1]}, Recorded: true}
	for i, text := range texts[:len(texts)-1] {
		item.Messages = append(item.Messages, llm.Message{Role: []string{"user", "assistant"}[i%2], Content: text})
	}
	return item
}

func in(conversation string, second int, item *rows.Item) *rows.Item {
	item.Conversation, item.Start = conversation, time.Unix(int64(second), 0)
	return item
}

func saved(id string, item *rows.Item) *rows.Item {
	item.Conversation, item.ID, item.Saved = id, llm.TurnID(id, 1+len(item.Messages)/2), true
	return item
}

func rebuild(t rapid.TB, items []*rows.Item) string {
	var conversations rows.Conversations
	defer conversations.Close()
	for _, item := range items {
		if err := conversations.Add(item); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for item, err := range conversations.Items {
		if err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, message := range item.Messages {
			texts = append(texts, message.Content)
		}
		got = append(got, strings.Join(append(texts, item.Output), " "))
	}
	return strings.Join(got, "|")
}

func TestConversations(t *testing.T) {
	written := turn("hi", "hello")
	written.Recorded = false
	for want, items := range map[string][]*rows.Item{
		"hi hello bye ciao|hi hey":        {turn("hi", "hello", "bye", "ciao"), turn("hi", "hello"), turn("hi", "hey")},
		"hi hello|hi hello bye ok":        {written, turn("hi", "hello", "bye", "ok")},
		"one 1 two 2":                     {in("c", 2, turn("two", "2")), in("c", 1, turn("one", "1"))},
		"yes ok yes ok":                   {in("c", 1, turn("yes", "ok")), in("c", 2, turn("yes", "ok"))},
		"other 9|one 1 summary ok next 2": {in("c", 1, turn("one", "1")), in("d", 2, turn("other", "9")), in("c", 3, turn("summary", "ok", "next", "2"))},
		"a 1 b again":                     {in("c", 1, turn("a", "1", "b", "discarded")), in("c", 2, turn("a", "1", "b", "again"))},
		"notes+a 1 notes+b 2":             {in("c", 1, turn("notes+a", "1")), in("c", 2, turn("a", "1", "notes+b", "2"))},
		"a 1 late 2":                      {in("c", 1, turn("a", "1", "late", "2")), in("c", 1, turn("a", "1"))},
		"a 1 b 2|a 1 c 3":                 {saved("x", turn("a", "1")), saved("x", turn("a", "1", "b", "2")), saved("x", turn("a", "1", "c", "3"))},
		"p 1 yes ok|q 2 yes ok z 3":       {turn("p", "1", "yes", "ok"), turn("q", "2", "yes", "ok", "z", "3")},
	} {
		if got := rebuild(t, items); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAConversationIsTheSameThroughAnyWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id, window := rapid.SampledFrom([]string{"", "c"}).Draw(t, "id"), 1+2*rapid.IntRange(1, 6).Draw(t, "window")
		var said []string
		var items []*rows.Item
		for i := range rapid.IntRange(1, 12).Draw(t, "turns") {
			said = append(said, fmt.Sprint("q", i), rapid.SampledFrom([]string{"ok", "no"}).Draw(t, "reply"))
			items = append(items, in(id, i+1, turn(said[max(len(said)-1-window, 0):]...)))
		}
		if got, want := rebuild(t, rapid.Permutation(items).Draw(t, "order")), strings.Join(said, " "); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestConversationsComeBackFromDisk(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	items := []*rows.Item{in("c", 1, turn(long, "1")), in("d", 2, turn(long, "9")), in("c", 3, turn(long, "1", "b", "2"))}
	if rebuild(t, items) != long+" 9|"+long+" 1 b 2" {
		t.Error("the conversations changed")
	}
}

func TestChains(t *testing.T) {
	// A call is written as its trace, its site and a number.
	for _, c := range []struct{ chain, calls, want string }{
		{"a b", "xa1 ya2 xb3 yb4", "xa1 xb3|ya2 yb4"},
		{"a b", "xa1 xa2 xb3 xb4", "xa1 xa2 xb3|xa1 xa2 xb4"},
		{"a b", "xb1 xa2 ya3 zb4", ""},
		{"a b c", "xa1 xb2 xa3 xc4", "xa1 xb2 xc4"},
		{"a b a", "xa1 xb2 xa3", "xa1 xb2 xa3"},
		{"a a", "xa1 xa2 xa3 ya4", "xa1 xa2 xa3"},
	} {
		var items []*rows.Item
		for id := range strings.FieldsSeq(c.calls) {
			items = append(items, &rows.Item{Row: llm.Row{ID: id, CallSiteID: id[1:2]}, Trace: id[:1]})
		}
		var got []string
		for _, pass := range rows.Chains(strings.Fields(c.chain), items) {
			var ids []string
			for _, step := range pass.Steps {
				ids = append(ids, step.ID)
			}
			got = append(got, strings.Join(ids, " "))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("chain %q in %q: got %q, want %q", c.chain, c.calls, got, c.want)
		}
	}
}
