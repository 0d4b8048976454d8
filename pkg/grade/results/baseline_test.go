package results

import (
	"bytes"
	"testing"
)

// Whatever can be read is written so that it reads back the same.
func FuzzBaselineFile(f *testing.F) {
	f.Add(`{"version":1,"run_id":"r","rows":{"s":"AAAAAAAAAAE="},"graders":{"g":{"series":"s","verdicts":"f","runs":["pf"]}}}`)
	f.Add(`{"version":2,"baseline_of":"cases","cases":{"s/a":"1"},"graders":{"g":{"rows":[["s/a","sometimes fails","g","fp"],["#0f","scores -2 on","g"]]}}}`)
	f.Add(`{"version":2,"baseline_of":"rows","failed_calls":{"s":2},"graders":{}}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := decodeBaseline("file", []byte(text))
		if err != nil {
			return
		}
		data, _ := first.Encode()
		second, err := decodeBaseline("file", data)
		if err != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		if again, _ := second.Encode(); !bytes.Equal(data, again) {
			t.Errorf("%s\nbecame\n%s", data, again)
		}
	})
}
