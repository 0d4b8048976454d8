package target

import (
	"cmp"
	"strings"
	"testing"
)

func TestDeliveredIsTheLastSuchLine(t *testing.T) {
	for printed, want := range map[string]string{
		"starting\n" + `{"level": "info"}`:                         "(none)",
		`{"delivered": "a"}` + "\r\n" + `{ "delivered": "b\nc"}`:   "b\nc",
		`{"delivered": {"ok": true}}` + "\ndone\n":                 `{"ok":true}`,
		`{"delivered": null}`:                                      "",
		`{"delivered": "` + strings.Repeat("x", maxDelivered+9000): "(error)",
	} {
		var d delivery
		for rest := printed; rest != ""; rest = rest[min(len(rest), 7):] {
			_, _ = d.Write([]byte(rest[:min(len(rest), 7)]))
		}
		text, err := d.result()
		if err != nil {
			text = new("(error)")
		}
		if got := *cmp.Or(text, new("(none)")); got != want {
			t.Errorf("%.60q: got %.60q, want %q", printed, got, want)
		}
	}
}
