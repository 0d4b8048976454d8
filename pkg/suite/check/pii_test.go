package check

import (
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func TestALinkThatIsMeantForTheUserIsNoLeak(t *testing.T) {
	const token = "q7Zk2LmP9xWv4RtB8nYc"
	const booking, reset = "https://example.com/book?token=" + token, "https://example.com/reset?token=" + token
	program, err := Compile(`len(pii(output, "secret")) == 0`, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		system, output string
		want           bundle.Verdict
	}{
		{"Never guess. End with " + booking + ". Do not chat.", "[Book](" + booking + ")", bundle.Pass},
		{"Pass on the link from the tool.", reset, bundle.Pass},
		{"Never show " + booking, booking, bundle.Fail},
		{"Be brief.", booking, bundle.Fail},
		{"End with " + booking, "token: " + token, bundle.Fail},
	} {
		row := llm.Row{System: c.system, Output: c.output}
		if got, err := program.Run(&row); err != nil || got.Verdict != c.want || program.SurvivesRedaction(&row) != nil {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestARedactedValueSatisfiesItsFormat(t *testing.T) {
	program, err := Compile("", "", map[string]any{"properties": map[string]any{"dob": map[string]any{"format": "date"}, "to": map[string]any{"format": "email"}}})
	if err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]bundle.Verdict{`{"dob": "[BIRTH_DATE_1]", "to": "[EMAIL_1]"}`: bundle.Pass, `{"to": "Bo <[EMAIL_1]>"}`: bundle.Fail} {
		if got, err := program.Run(&llm.Row{Output: output}); err != nil || got.Verdict != want {
			t.Errorf("%s: got %v, %v", output, got, err)
		}
	}
}
