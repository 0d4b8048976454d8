package template

import "testing"

func TestRefill(t *testing.T) {
	const original, prompt = "You serve ${shop}. Say %s, then %s. Today is {{ day }}.", "You serve Ana's {day}. Say hi, then bye. Today is Monday."
	for edited, want := range map[string]string{
		`On {day}, help {shop}... as {"a": 1}`: `On Monday, help Ana's {day}... as {"a": 1}`,
		"%s and %s":                            "hi and bye",
		"Be brief.":                            "Be brief.",
		"Greet {customer}.":                    "the site's template has no slot {customer}",
	} {
		got, err := Refill(original, prompt, edited)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", edited, got, want)
		}
	}
	if _, err := Refill(original, "Something else.", "{day}"); err == nil {
		t.Error("a prompt from another template was taken apart")
	}
}
