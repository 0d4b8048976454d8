package rows_test

import (
	"strings"
	"testing"
	"time"

	"evals/pkg/grade/rows"
	"evals/pkg/llm"
)

// turn is a recorded call whose last text is the reply.
func turn(texts ...string) *rows.Item {
	item := &rows.Item{Row: llm.Row{Output: texts[len(texts)-1]}, Recorded: true}
	for i, text := range texts[:len(texts)-1] {
		item.Messages = append(item.Messages, llm.Message{Role: []string{"user", "assistant"}[i%2], Content: text})
	}
	return item
}

func in(conversation string, second int, item *rows.Item) *rows.Item {
	item.Conversation, item.Start = conversation, time.Unix(int64(second), 0)
	return item
}

func TestLastTurns(t *testing.T) {
	written := turn("hi", "hello")
	written.Recorded = false
	for want, items := range map[string][]*rows.Item{
		"hi hello bye ciao|hi hey":  {turn("hi", "hello", "bye", "ciao"), turn("hi", "hello"), turn("hi", "hey")},
		"hi hello|hi hello bye ok":  {written, turn("hi", "hello", "bye", "ok")},
		"one 1 two 2":               {in("c", 2, turn("two", "2")), in("c", 1, turn("one", "1"))},
		"other 9|summary ok next 2": {in("c", 1, turn("one", "1")), in("d", 2, turn("other", "9")), in("c", 3, turn("summary", "ok", "next", "2"))},
	} {
		var got []string
		for _, item := range rows.LastTurns(items) {
			var texts []string
			for _, message := range item.Messages {
				texts = append(texts, message.Content)
			}
			got = append(got, strings.Join(append(texts, item.Output), " "))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChains(t *testing.T) {
	// A call is written as its trace, its site and a number.
	for _, c := range []struct{ chain, calls, want string }{
		{"a b", "xa1 ya2 xb3 yb4", "xa1 xb3|ya2 yb4"},
		{"a b", "xa1 xa2 xb3 xb4", "xa2 xb3|xa2 xb4"},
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
