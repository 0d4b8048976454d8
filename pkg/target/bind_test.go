package target

import (
	"testing"

	"evals/pkg/call"
)

func TestPromptsAreTheSameWhateverTheyAreFilledWith(t *testing.T) {
	asking := func(text string) *call.Call {
		return &call.Call{Row: call.Row{Messages: []call.Message{{Role: call.RoleUser, Content: text}}}}
	}
	const form = "Write one page.\nUse short words.\n\nTopic: "
	for other, want := range map[string]bool{
		form + "tides":                          true,
		form + "ferries\nand their timetables":  true,
		"Write one page.\nRank these.\nA, B\nC": false,
		"":                                      false,
	} {
		if got := samePrompt(asking(form+"tides"), asking(other)); got != want {
			t.Errorf("%q: got %v", other, got)
		}
	}
}
