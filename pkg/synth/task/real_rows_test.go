package task

import (
	"strings"
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func TestABriefShowsEachToolOnce(t *testing.T) {
	var row llm.Call
	row.Tools = []llm.Tool{{Name: "refund", Description: strings.Repeat("Pays back. ", 1000), Parameters: map[string]any{"required": []any{"cents"}}}}
	var b briefing
	b.toolsOffered(&bundle.Site{ID: "reply"}, []llm.Call{row, row}, 1000)
	text, err := b.text.String(), b.err
	if err != nil || strings.Count(text, "name: refund") != 1 || !strings.Contains(text, "cents") || len(text) > 1000 {
		t.Errorf("got %s, %v", text, err)
	}
}
