package llm

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRowUsesOneNumberingAndLeavesItsArgumentAlone(t *testing.T) {
	build := func(first, again, second, password string, card any) Row {
		return Row{
			ID: "415-555-2671", System: "Never say " + password + ".",
			Messages:  []Message{{Role: "user", Content: "I am " + first}},
			ToolCalls: []ToolCall{{Name: "login", Arguments: map[string]any{"password": password, "card": card, "tries": 2}}},
			Steps:     []Row{{Output: second}},
			Output:    again + " is not [EMAIL_1]",
		}
	}
	raw := func() Row {
		return build("a@example.com", "A@Example.com", "b@example.com", "hunter22", 4111111111111111.0)
	}
	row := raw()
	got, changed := Row.Redacted(row)
	if diff := cmp.Diff(build("[EMAIL_2]", "[EMAIL_2]", "[EMAIL_3]", "[SECRET_1]", "[CARD_1]"), got) + cmp.Diff(raw(), row); diff != "" || !changed {
		t.Error(changed, diff)
	}
	if _, changed := Row.Redacted(got); changed {
		t.Error("a redacted row changed again")
	}
}
