//go:build e2e

package record

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

const lookupSuite = `
-- .tessary/pipeline/meta.yaml --
version: 0.14.0
-- .tessary/pipeline/call_sites/orders.yaml --
{id: orders, system_prompt: You look up orders.}
-- .tessary/graders/orders/silent.yaml --
{id: "orders::silent::grader", call_site_id: orders, scope: single_call, kind: deterministic, check: 'output contains "café"'}
`

// Whichever client a conversation was recorded from, each provider must get what its own client would have sent.
func TestRequestsReachEveryOtherProviderIntact(t *testing.T) {
	var last atomic.Pointer[[]byte]
	answer := replies(new(atomic.Int64))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		last.Store(&body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		answer(w, r)
	}))
	defer server.Close()
	dir, env := lookupProject(t, server.URL)
	received := func() (body map[string]any) {
		raw := *last.Swap(nil)
		// A model writes properties in the order that a schema lists them.
		for _, ordered := range []string{`"why":{"type":"string"},"answer"`, `"order":{"type":"string"},"deep"`} {
			if !bytes.Contains(raw, []byte(ordered)) {
				t.Errorf("a schema has lost its order: %s", raw)
			}
		}
		if err := json.Unmarshal(raw, &body); err != nil {
			t.Fatal(err)
		}
		return body
	}
	apis, native := []string{"openai-chat", "openai-responses", "anthropic", "gemini"}, map[string]map[string]any{}
	for _, api := range apis {
		run(t, dir, env, evalsBinary(), "record", "--out", api+".jsonl", "--", "node", must(filepath.Abs("conversation.js")), api)
		native[api] = received()
	}
	for _, from := range apis {
		for _, to := range apis {
			printed := run(t, dir, env, evalsBinary(), "compare", from+".jsonl", "--with", to+":m", "--unredacted", "--no-cache")
			if diff := cmp.Diff(native[to], received()); diff != "" {
				t.Errorf("%s to %s (-native +translated):\n%s", from, to, diff)
			}
			if !bytes.Contains(printed, []byte("100% → 100%")) {
				t.Errorf("%s to %s: the reply was not read:\n%s", from, to, printed)
			}
		}
	}
}

// The AI SDK spells each API in a way of its own, and half of these calls are streamed.
func TestTheAISDKsRequestsCanBeSentAnywhere(t *testing.T) {
	served := new(atomic.Int64)
	dir, env := lookupProject(t, upstream(t, served))
	run(t, dir, append(env, "ANTHROPIC_BASE_URL="+strings.TrimPrefix(env[0], "OPENAI_BASE_URL=")), evalsBinary(), "record", "--out", "calls.jsonl", "--", "node", must(filepath.Abs("clients.js")), "ai")
	served.Store(0)
	printed := run(t, dir, env, evalsBinary(), "compare", "calls.jsonl", "--with", "openai:m,anthropic:m,gemini:m", "--no-cache")
	if served.Load() < 3*4 || bytes.Contains(printed, []byte("Not answered")) || bytes.Count(printed, []byte("100% → 100%")) != 3 {
		t.Errorf("%d requests were answered:\n%s", served.Load(), printed)
	}
}

func lookupProject(t *testing.T, address string) (dir string, env []string) {
	dir = t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(lookupSuite)), dir); err != nil {
		t.Fatal(err)
	}
	return dir, []string{
		"OPENAI_BASE_URL=" + address + "/v1", "ANTHROPIC_BASE_URL=" + address, "GOOGLE_GEMINI_BASE_URL=" + address,
		"OPENAI_API_KEY=" + key, "ANTHROPIC_API_KEY=" + key, "GEMINI_API_KEY=" + key, "GOOGLE_GENERATIVE_AI_API_KEY=" + key,
	}
}
