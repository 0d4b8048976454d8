package recorder

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/llm"
	"evals/pkg/trace/telemetry"
)

func TestARecordingGivesBackTheRequestWithoutCredentials(t *testing.T) {
	body := func(key, token string) string {
		return `{"model":"m","max_tokens":9,"seed":12345678901234567891,"system":[{"type":"text","text":"Key ` + key + `","cache_control":{"type":"ephemeral"}}],` +
			`"messages":[{"role":"user","content":[{"type":"image","source":{"data":"AAAA"}}]}],"tools":[{"name":"login","input_schema":{"properties":{"password":{}}}}],` +
			`"mcp_servers":[{"name":"docs"` + token + `}]}`
	}
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"role":"assistant","stop_reason":"end_turn","content":"Hi","usage":{"input_tokens":1,"cache_read_input_tokens":7,"output_tokens":2}}`)
	})
	r.fetch(r.base+"/messages", body(`planted\/4f9a81c2`, `,"authorization_token":"planted"`), "X-Api-Key", "planted/4f9a81c2", "Anthropic-Beta", "mcp")
	line := spanLine(<-r.kept)
	if bytes.Contains(line, []byte("planted")) {
		t.Errorf("a credential is in %s", line)
	}
	set, err := telemetry.Open([]string{"-"}, telemetry.Options{Stdin: bytes.NewReader(line)})
	must(t, err)
	defer set.Close()
	var c llm.Call
	must(t, set.Each(func(read *llm.Call) error { c = *read; return nil }))
	if diff := cmp.Diff(llm.Sent{API: "anthropic", Header: map[string]string{"anthropic-beta": "mcp"}, Body: body("[SECRET_1]", "")}, c.Sent); diff != "" {
		t.Error(diff)
	}
	if !c.WholeRequest || c.Tools[0].Name != "login" || len(c.Messages[0].Parts) != 1 || *c.TokensIn != 8 || *c.CacheRead != 7 {
		t.Errorf("got %+v", c)
	}
}
