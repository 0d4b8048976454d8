//go:build e2e

package record

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const oneCase = `
-- .tessary/pipeline/meta.yaml --
version: "0.14.0"
-- .tessary/pipeline/call_sites/orders.yaml --
{id: orders, system_prompt: You look up orders.}
-- .tessary/cases/orders.yaml --
{version: 1, owner: orders, cases: [{name: where, provokes: ordinary, input: x, expect: {check: 'output contains "café"'}}]}
`

func TestSDKsAreReplayedWithoutKeys(t *testing.T) {
	for clients, anthropicPath := range map[string]string{"official": "", "ai": "/v1"} {
		t.Run(clients, func(t *testing.T) {
			t.Parallel()
			var served atomic.Int64
			address, dir := upstream(t, &served), t.TempDir()
			if err := txtar.Write(txtar.Parse([]byte(oneCase)), dir); err != nil {
				t.Fatal(err)
			}
			addresses := []string{
				"OPENAI_BASE_URL=" + address + "/v1", "ANTHROPIC_BASE_URL=" + address + anthropicPath, "GOOGLE_GEMINI_BASE_URL=" + address, "OLLAMA_HOST=" + address,
			}
			keys := []string{"OPENAI_API_KEY=" + key, "ANTHROPIC_API_KEY=" + key, "GEMINI_API_KEY=" + key, "GOOGLE_GENERATIVE_AI_API_KEY=" + key}
			target := "node '" + must(filepath.Abs("clients.js")) + "' " + clients + " >printed"
			run(t, dir, slices.Concat(addresses, keys), evalsBinary(), "run", "--target", target, "--replay", "--save-baseline", "baseline.json")
			paid := int(served.Load())
			run(t, dir, addresses, evalsBinary(), "run", "--target", target, "--replay", "--baseline", "baseline.json")

			printed := bytes.TrimSpace(must(os.ReadFile(filepath.Join(dir, "printed"))))
			if want := must(json.Marshal(slices.Repeat([]string{replyText}, paid))); !bytes.Equal(printed, want) || int(served.Load()) != paid {
				t.Errorf("%d calls, then %d; the SDKs returned %s", paid, served.Load(), printed)
			}
			if found := run(t, dir, nil, "sh", "-c", "grep -rl "+key+" . || true"); len(found) > 0 {
				t.Errorf("the key is in %s", found)
			}
		})
	}
}
