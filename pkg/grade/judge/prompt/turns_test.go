package prompt_test

import (
	"strings"
	"testing"

	"evals/pkg/grade/judge/prompt"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

var chat = &llm.Row{Output: "It ships on **Monday**, 3 May.", Messages: []llm.Message{
	{Role: "user", Content: "Hello"}, {Role: "assistant", Content: "How can I help?"},
	{Role: "user", Content: "When does it ship?"}, {Role: "assistant", ToolCalls: []llm.ToolCall{{Name: "find", Arguments: map[string]any{"order": 7}}}},
	{Role: "tool", Content: "Tuesday"},
}}

func TestQuotationsAreChecked(t *testing.T) {
	for quote, want := range map[string]string{
		"It ships": "It ships", "ships on monday, 3  May": "ships on **Monday**, 3 May", "“It ships … May”": "It ships", "Tuesday": "Tuesday",
		"ships on Friday": "", "It ships ... Friday": "", "hips on monday": "", "(": "",
	} {
		got, err := prompt.Form{}.Read(`{"rationale":"r","quote":"`+quote+`","passed":false}`, prompt.Call(chat))
		if err != nil || got.Verdict != bundle.Fail || got.Quote != want || (got.Reason == "r") != (want != "") {
			t.Errorf("%q: got %+v, %v; want %q", quote, got, err, want)
		}
	}
}

func TestReadTurns(t *testing.T) {
	plain, gated, score := prompt.Form{}, prompt.Form{Gated: true}, prompt.Form{Scale: &bundle.ScoreScale{Min: 1, Max: 5}}
	for _, c := range []struct {
		form prompt.Form
		// want has a verdict's first letter for each turn, or ? for one that is to be asked about alone.
		rest, want string
	}{
		{plain, `"failures":[]`, "ppp"},
		{plain, `"failures":[{"turn":3,"rationale":"r","quote":"Monday"}]`, "ppf"},
		{plain, `"failures":[{"turn":2,"rationale":"r","quote":"{\"order\": 7}"},{"turn":1,"rationale":"No name.","quote":""}]`, "ffp"},
		{plain, `"failures":[{"turn":2,"rationale":"r","quote":"Monday"}]`, "p??"},
		{plain, `"failures":[{"turn":3,"rationale":"r","quote":"Friday"}]`, "pp?"},
		{plain, `"failures":[{"turn":3,"quote":"Monday"}]`, "pp?"},
		{plain, `"failures":[{"turn":4,"rationale":"r"}]`, "???"},
		{plain, `"passed":true`, "???"},
		{plain, `"not_applicable":[1],"failures":[]`, "?pp"},
		{gated, `"not_applicable":[1,2],"failures":[{"turn":2,"rationale":"r"}]`, "n?p"},
		{score, `"scores":[{"turn":1,"rationale":"r","score":4},{"turn":3,"rationale":"r","score":9}]`, "s??"},
	} {
		verdicts, got := c.form.ReadTurns(`{"rationale":"r",`+c.rest+`}`, prompt.Conversation(chat, nil), []int{1, 2, 3}), ""
		for turn := 1; turn <= 3; turn++ {
			got += (string(verdicts[turn].Verdict) + "?")[:1]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.rest, got, c.want)
		}
	}
}

func TestTheProductsPromptIsSentOnce(t *testing.T) {
	q := prompt.QuestionOf(suite(), &bundle.Grader{Kind: bundle.KindJudge, CallSiteID: "reply"})
	for _, row := range []llm.Row{{}, {System: "Be brief."}, {System: "Be brief. Today is Monday."}, {Input: "Be brief. Hello"}} {
		if record := prompt.Call(&row); strings.Count(q.System(record)+record.Text+q.About(nil), "Be brief.") != 1 {
			t.Errorf("%+v:\n%s\n%s", row, q.System(record), record.Text)
		}
	}
}

func FuzzReadTurns(f *testing.F) {
	f.Add(`{"rationale":"r","not_applicable":[1],"failures":[{"turn":3,"rationale":"r","quote":"on monday...May"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for turn, outcome := range (prompt.Form{Gated: true}).ReadTurns(reply, prompt.Conversation(chat, nil), []int{3}) {
			if turn != 3 || !strings.Contains(chat.Output+"\n", outcome.Quote) {
				t.Errorf("turn %d got %+v", turn, outcome)
			}
		}
	})
}
