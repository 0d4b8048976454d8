package host

import (
	"testing"

	"github.com/go-json-experiment/json"
)

// send handles events in a new session, and returns what is then known of it.
func send(t *testing.T, events ...string) *Conversation {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	for _, text := range append([]string{`{"hook_event_name":"UserPromptSubmit","prompt":"/evals:synthesize-graders"}`}, events...) {
		event := Event{Session: "s"}
		if err := json.Unmarshal([]byte(text), &event); err != nil {
			t.Fatal(err)
		}
		if _, err := Handle(&event); err != nil {
			t.Fatal(err)
		}
	}
	return LoadConversation("s")
}

func TestOnlyAPersonRepliesToAStop(t *testing.T) {
	for source, want := range map[string]bool{"": true, "user": true, "sdk": true, "system": false, "loop_wakeup": false, "schedule_wakeup": false} {
		c := send(t, `{"hook_event_name":"Stop"}`, `{"hook_event_name":"UserPromptSubmit","prompt":"continue","source":"`+source+`"}`)
		if replied := c.RepliedAfter == c.Turns; replied != want {
			t.Errorf("a prompt from %q counts as a reply: %v", source, replied)
		}
	}
}

func TestAServerInTheBackgroundIsNoAgent(t *testing.T) {
	for kind, want := range map[string]int{"shell": 1, "monitor": 1, "subagent": 0, "workflow": 0} {
		if c := send(t, `{"hook_event_name":"Stop","background_tasks":[{"type":"shell"},{"type":"`+kind+`"}]}`); c.IdleCount != want {
			t.Errorf("%d lulls while a %s runs", c.IdleCount, kind)
		}
	}
}
