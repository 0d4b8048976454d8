//go:build e2e

// Package record runs real clients under 'evals record', against loopback upstreams and in a clean environment.
package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"evals/pkg/llm"
	"evals/pkg/trace/telemetry"
)

const (
	key       = "planted-9c41e7d0b2"
	replyText = "Un café, then I look."
)

type totals struct {
	Calls     int `json:"llm_calls"`
	Errors    int `json:"errors"`
	TokensIn  int `json:"input_tokens"`
	TokensOut int `json:"output_tokens"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func evalsBinary() string { return must(filepath.Abs("../../build/evals")) }

func run(t *testing.T, dir string, env []string, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, env...)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, stdout, &stderr)
	}
	return stdout
}

func ingest(t *testing.T, dir, file string) (got totals) {
	if err := json.Unmarshal(run(t, dir, nil, evalsBinary(), "ingest", "--json", file), &got); err != nil {
		t.Fatal(err)
	}
	return got
}

func upstream(t *testing.T, served *atomic.Int64) string {
	server := httptest.NewServer(replies(served))
	t.Cleanup(server.Close)
	return server.URL
}

// replies answers each API at its real path, and counts the calls that brought the key.
func replies(served *atomic.Int64) http.HandlerFunc {
	replies := map[string][]byte{}
	for _, file := range must(txtar.ParseFile("../../pkg/llm/wire/testdata/replies.txtar")).Files {
		replies[file.Name] = file.Data
	}
	formats := map[string][2]string{
		"/v1/chat/completions": {"chat.json", "chat.sse"}, "/v1/responses": {"responses.json", "responses.sse"},
		"/v1/messages": {"messages.json", "messages.sse"}, "/api/chat": {"ollama.json", "ollama.ndjson"},
		"/v1beta/models/m:generateContent": {"gemini.json"}, "/v1beta/models/m:streamGenerateContent": {"gemini.sse"},
		"/openai/v1/chat/completions": {"chat.json"}, "/openai/deployments/m/chat/completions": {"chat.json"},
		"/v1/projects/p/locations/us-east5/publishers/anthropic/models/m:rawPredict": {"messages.json"},
		"/v1beta/interactions": {"interactions.json", "interactions.sse"},
	}
	return func(w http.ResponseWriter, r *http.Request) {
		name := formats[r.URL.Path][0]
		if bytes.Contains(must(io.ReadAll(r.Body)), []byte(`"stream":true`)) {
			name = formats[r.URL.Path][1]
		}
		if name == "" || r.URL.Path != "/api/chat" && !strings.Contains(fmt.Sprint(r.Header), key) {
			http.Error(w, "wrong path or key: "+r.URL.Path, http.StatusBadRequest)
			return
		}
		served.Add(1)
		var out io.Writer = w
		if strings.HasSuffix(name, ".json") {
			w.Header()["Content-Type"], w.Header()["Content-Encoding"] = []string{"application/json"}, []string{"gzip"}
			compressor := gzip.NewWriter(w)
			defer compressor.Close()
			out = compressor
		} else {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		for piece := range slices.Chunk(replies[name], 37) {
			must(out.Write(piece))
			w.(http.Flusher).Flush()
		}
	}
}

func TestSDKsFromNpm(t *testing.T) {
	for _, c := range []struct {
		clients, anthropicPath string
		calls                  int
	}{{"official", "", 10}, {"ai", "/v1", 8}} {
		t.Run(c.clients, func(t *testing.T) {
			t.Parallel()
			var served atomic.Int64
			address, dir := upstream(t, &served), t.TempDir()
			printed := run(t, dir, []string{
				"OPENAI_BASE_URL=" + address + "/v1", "ANTHROPIC_BASE_URL=" + address + c.anthropicPath,
				"GOOGLE_GEMINI_BASE_URL=" + address, "OLLAMA_HOST=" + address,
				"OPENAI_API_KEY=" + key, "ANTHROPIC_API_KEY=" + key, "GEMINI_API_KEY=" + key, "GOOGLE_GENERATIVE_AI_API_KEY=" + key,
			}, evalsBinary(), "record", "--out", "calls.jsonl", "--", "node", must(filepath.Abs("clients.js")), c.clients)

			if want := must(json.Marshal(slices.Repeat([]string{replyText}, c.calls))); !bytes.Equal(bytes.TrimSpace(printed), want) {
				t.Errorf("the SDKs returned %s", printed)
			}
			n := int(served.Load())
			if diff := cmp.Diff(totals{n, 0, 30 * n, 9 * n}, ingest(t, dir, "calls.jsonl")); diff != "" || n != c.calls {
				t.Errorf("the upstream served %d calls; -upstream +ingest:\n%s", n, diff)
			}
			if found := run(t, dir, nil, "sh", "-c", "grep -rl "+key+" . || true"); len(found) > 0 {
				t.Errorf("the key is in %s", found)
			}
			for _, got := range read(t, filepath.Join(dir, "calls.jsonl")) {
				if got.System != "You look up orders." || got.Messages[0].Content != "Where is ORD-7?" || got.Output != replyText ||
					got.Model != "m-1" || !got.WholeRequest || !cmp.Equal(got.ToolCalls[0].Arguments, map[string]any{"id": "ORD-7"}) {
					t.Errorf("read back as %+v", got)
				}
			}
		})
	}
}

func read(t *testing.T, file string) (rows []llm.Row) {
	set := must(telemetry.Open([]string{file}, telemetry.Options{}))
	defer set.Close()
	if err := set.Each(func(c *llm.Call) error {
		rows = append(rows, c.Row)
		return nil
	}); err != nil || len(rows) == 0 {
		t.Fatalf("%s holds %d calls: %v", file, len(rows), err)
	}
	return rows
}

// The example traces itself, so its spans are a second witness. They are committed, so this also shows when they go stale.
func TestHelpdeskRecordingAgreesWithItsOwnTraces(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/helpdesk")); err != nil {
		t.Fatal(err)
	}
	python := strings.TrimSpace(string(must(exec.Command("python3", "-c", "import sys; print(sys.executable)").Output())))
	const unused = "=http://127.0.0.1:1"
	run(t, dir, []string{"ANTHROPIC_BASE_URL" + unused, "GOOGLE_GEMINI_BASE_URL" + unused, "OLLAMA_HOST" + unused},
		python, "mock/run.py", evalsBinary(), "record", "--out", "calls.jsonl", "--", python, "-m", "helpdesk", "samples")

	contents := func(file string) (texts []string) {
		for _, row := range read(t, filepath.Join(dir, file)) {
			if row.System != "" { // the coding agent has none, and its calls do not cross the proxy
				texts = append(texts, string(must(json.Marshal([]any{row.System, row.Messages, row.Output, row.ToolCalls, row.TokensIn}))))
			}
		}
		return slices.Sorted(slices.Values(texts))
	}
	if diff := cmp.Diff(contents("traces.jsonl"), contents("calls.jsonl")); diff != "" {
		t.Errorf("-traces.jsonl +recording:\n%s", diff)
	}
}
