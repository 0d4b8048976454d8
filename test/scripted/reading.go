package scripted

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/notes"
	"evals/pkg/synth/task"
)

// madeUpRule is the one fault that the scripted reader notices.
const madeUpRule = "Fines are doubled on Sundays"

// Conversations writes that many saved conversations with the first clerk, chat-1 and so on, of about 12 KB each. Every tenth has a fault.
func Conversations(file string, count int) error {
	var lines bytes.Buffer
	for i := 1; i <= count; i++ {
		reply := "It is due on the date in your account."
		if i%10 == 0 {
			reply = madeUpRule + "."
		}
		line, err := json.Marshal(object{"id": fmt.Sprint("chat-", i), "messages": []object{
			{"role": "system", "content": "You are clerk number 1 of a library. Answer questions about opening hours in one short sentence."},
			{"role": "user", "content": fmt.Sprintf("When is loan %d due? My account is ann_lee_%d.", i, 1900+i)},
			{"role": "assistant", "tool_calls": []object{{"id": "1", "type": "function", "function": object{"name": "loans", "arguments": "{}"}}}},
			{"role": "tool", "tool_call_id": "1", "content": strings.Repeat("A book is on loan for three weeks.\n", 330)},
			{"role": "assistant", "content": reply},
		}})
		if err != nil {
			return err
		}
		lines.Write(append(line, '\n'))
	}
	return os.WriteFile(file, lines.Bytes(), 0o666)
}

// withNotes calls use with the bundle's notes. If they cannot be read, the draft lacks them and is refused.
func withNotes(b *bundle.Bundle, use func(*task.Snapshot)) {
	files, err := bundle.Open(b.Dir)
	if err != nil {
		return
	}
	defer files.Close()
	snap := &task.Snapshot{Bundle: b, Files: files}
	if snap.Lock, err = files.Lock(); err == nil && snap.LoadNotes() == nil {
		use(snap)
	}
}

func read(b *bundle.Bundle, batch string) object {
	var entries []object
	withNotes(b, func(snap *task.Snapshot) {
		conversations, _ := snap.Book.Batch(batch).Conversations(snap.Files)
		for i, c := range conversations {
			entry := object{"number": i + 1, "wanted": "An answer.", "verdict": "pass"}
			if n := slices.IndexFunc(c.Turns, func(t notes.Turn) bool { return strings.Contains(c.Messages[t.At].Content, madeUpRule) }); n >= 0 {
				entry["verdict"], entry["failures"] = "fail", []object{{"turn": n + 1, "quote": madeUpRule, "note": "No source has this rule.", "harm": "high"}}
			}
			entries = append(entries, entry)
		}
	})
	return object{"conversations": entries}
}

// endNotes puts every note down to one failure mode. A fix that has notes to end does nothing else.
func endNotes(draft object, b *bundle.Bundle, kind, site string) {
	withNotes(b, func(snap *task.Snapshot) {
		if kind == task.Site {
			clear(snap.Book.Endings)
		}
		var ids []string
		for _, note := range snap.OpenNotes(site) {
			ids = append(ids, note.ID)
		}
		if len(ids) == 0 {
			return
		}
		if kind == task.Fix {
			clear(draft)
		}
		draft["notes"] = []object{{"ids": ids, "failure_mode": "invented_rule"}}
	})
}
