package prompt

import (
	"strings"
	"testing"

	"evals/pkg/llm"
)

func TestAJudgeSeesWhatTheUserGot(t *testing.T) {
	row := llm.Row{Input: "Where is it?", Output: "At the depot."}
	plain := Call(&row).Text
	if row.Delivered = new(row.Output); Call(&row).Text != plain {
		t.Error("an unchanged output is sent twice")
	}
	row.Delivered = new("Dear None, At the depot.")
	if !strings.Contains(Call(&llm.Row{Steps: []llm.Row{row}}).Text, "Dear None") {
		t.Error("the record lacks what was delivered")
	}
}
