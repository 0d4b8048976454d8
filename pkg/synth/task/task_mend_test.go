package task

import (
	"strings"
	"testing"

	"evals/pkg/grade/probe"
	"evals/pkg/llm"
)

func TestAMendShowsWhereATwinDiffers(t *testing.T) {
	saving := func(amount string) *llm.Row {
		filler := strings.Repeat("é ", 3000)
		return &llm.Row{Input: "I am ann@mail.test and owe 41", ToolCalls: []llm.ToolCall{{Name: "save", Arguments: map[string]any{"text": filler + "owes " + amount + filler}}}}
	}
	for _, made := range []bool{false, true} {
		facts := new(briefing).probeFacts(&probe.Result{Defect: true, Made: made, Sound: saving("41"), Row: saving("97")})
		if !strings.Contains(facts.Sound, "owes 41") || !strings.Contains(facts.Output, "owes 97") || len(facts.Output) > 4000 ||
			!strings.Contains(facts.Input, "owe 41") || made && strings.Contains(facts.Input, "ann@") {
			t.Errorf("made %v: got %+v", made, facts)
		}
	}
}
