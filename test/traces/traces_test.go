//go:build e2e

// Package traces imports what real instrumentation writes about calls to a loopback model.
package traces

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/trace/ingest"
)

func model() http.HandlerFunc {
	var replies atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte("FAIL")) {
			w.WriteHeader(http.StatusTooManyRequests)
			fmt.Fprint(w, `{"error":{"message":"Slow down","type":"rate_limit_error"}}`)
			return
		}
		fmt.Fprintf(w, `{"id":"c%[1]d","object":"chat.completion","created":1772532000,"model":"small-2026-01-01",
			"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"Parcel %[1]d is stuck at the northern depot"}}],
			"usage":{"prompt_tokens":100,"completion_tokens":9,"total_tokens":109,"prompt_tokens_details":{"cached_tokens":64}}}`, replies.Add(1))
	}
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return stdout
}

func TestRealInstrumentation(t *testing.T) {
	server := httptest.NewServer(model())
	defer server.Close()
	for _, library := range []string{"vercel", "opentelemetry", "openinference"} {
		out := t.TempDir()
		if err := os.WriteFile(filepath.Join(out, "console.txt"), run(t, "node", "app.js", library, server.URL+"/v1", out), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, files := range []string{"spans.json logs.json", "logs.pb spans.pb", "console.txt logs.json", "."} {
			t.Run(library+"/"+files, func(t *testing.T) {
				args := []string{"ingest", "--json", "--evals-dir", t.TempDir()}
				for file := range strings.FieldsSeq(files) {
					args = append(args, filepath.Join(out, file))
				}
				var result ingest.Result
				if err := json.Unmarshal(run(t, "../../build/evals", args...), &result); err != nil {
					t.Fatal(err)
				}
				got := map[string]string{"skipped": fmt.Sprint(result.Skipped)}
				for _, site := range result.CallSites {
					got[site.SystemPrompt] = fmt.Sprintf("%d calls, %d failed, %d in, %d out", site.Calls, site.Errors, site.InputTokens, site.OutputTokens)
					for _, feed := range site.Feeds {
						got[site.SystemPrompt] += fmt.Sprintf(", carried %d times", feed.Carried)
					}
				}
				if diff := cmp.Diff(map[string]string{
					"Today is {date}.\nSummarise the ticket in one line.":       "4 calls, 0 failed, 400 in, 36 out, carried 3 times",
					"You write to {text} for the shop. Never promise a refund.": "4 calls, 1 failed, 300 in, 27 out",
					"skipped": "[]",
				}, got); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}
