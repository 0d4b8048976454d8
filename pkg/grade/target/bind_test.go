package target

import (
	"testing"

	"evals/pkg/llm"
)

func TestPromptsAreTheSameWhateverTheyAreFilledWith(t *testing.T) {
	asking := func(text string) *llm.Call {
		return &llm.Call{Row: llm.Row{Messages: []llm.Message{{Role: llm.RoleUser, Content: text}}}}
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
