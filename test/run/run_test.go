//go:build e2e

// Package run checks evals run against the outside programs that it must agree with.
package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/grade/judge/judgetest"
)

// shop returns a project that holds the journeys' bundle, and the rows as rows.jsonl.
func shop(t testing.TB, outputs ...string) string {
	dir := t.TempDir()
	var rows bytes.Buffer
	err := os.CopyFS(filepath.Join(dir, ".tessary"), os.DirFS("../journeys/testdata/run/shop"))
	for _, output := range outputs {
		err = errors.Join(err, json.NewEncoder(&rows).Encode(map[string]string{"call_site_id": "reply", "input": output, "output": output}))
	}
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "rows.jsonl"), rows.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// execute runs a program with nothing of this process's environment but the PATH, and requires that exit code.
func execute(t testing.TB, dir string, env map[string]string, code int, program string, args ...string) string {
	t.Helper()
	if program == "evals" {
		program, _ = filepath.Abs("../../build/evals")
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		t.Fatalf("%s %.200q: %v, want exit %d\n%s", program, args, err, code, output)
	}
	return string(output)
}

// Each SDK is given the prompt, passes the schema through its own helper for strict output, and must be able to read the reply.
var sdkCalls = map[string]string{
	"anthropic": `import Anthropic from '@anthropic-ai/sdk';
		import { jsonSchemaOutputFormat } from '@anthropic-ai/sdk/helpers/json-schema';
		const reply = await new Anthropic().messages.parse({ model: 'm', max_tokens: 8192, system,
			messages: [{ role: 'user', content: record }], output_config: { format: jsonSchemaOutputFormat(schema) } });
		console.log(reply.parsed_output.passed);`,
	"openai": `import OpenAI from 'openai';
		import { toStrictJsonSchema } from 'openai/lib/transform';
		const reply = await new OpenAI().chat.completions.parse({ model: 'm', temperature: 0,
			messages: [{ role: 'system', content: system }, { role: 'user', content: record }],
			response_format: { type: 'json_schema', json_schema: { name: 'judgment', strict: true, schema: toStrictJsonSchema(schema) } } });
		console.log(reply.choices[0].message.parsed.passed);`,
}

func TestRequestsMatchTheVendorsSDKs(t *testing.T) {
	const prelude = `const [system, record] = process.argv.slice(1);
		const schema = { type: 'object', properties: { rationale: { type: 'string' }, quote: { type: 'string' }, applicable: { type: 'boolean' }, passed: { type: 'boolean' } },
			required: ['rationale', 'quote', 'applicable', 'passed'] };`
	for provider, script := range sdkCalls {
		server := judgetest.Start(func(judgetest.Request) judgetest.Reply { return judgetest.Verdict(true) })
		defer server.Close()
		env := server.Env()
		env["OPENAI_ORG_ID"], env["OPENAI_PROJECT_ID"] = "org-1", "proj-1"
		execute(t, shop(t, "Grüße <b> \u2028"), env, 0, "evals", "run", "rows.jsonl", "--grader", "promise", "--judge", provider+":m")
		ours := server.Requests()[0]
		if said := execute(t, ".", env, 0, "node", "--input-type=module", "-e", prelude+script, ours.System, ours.Message); said != "true\n" {
			t.Errorf("the %s SDK read the mock's reply as %q", provider, said)
		}
		if diff := cmp.Diff(essentials(t, server.Requests()[1]), essentials(t, ours)); diff != "" {
			t.Errorf("%s (-SDK +evals):\n%s", provider, diff)
		}
	}
}

// essentials leaves out the headers that only describe the client.
func essentials(t *testing.T, r judgetest.Request) map[string]any {
	var body any
	if err := json.Unmarshal([]byte(r.Body), &body); err != nil {
		t.Fatal(err)
	}
	incidental := []string{"User-Agent", "Accept-Encoding", "Accept-Language", "Connection", "Content-Length", "Sec-Fetch-Mode"}
	parts := map[string]any{"line": r.Method + " " + r.Path, "body": body}
	for name, values := range r.Header {
		if !strings.HasPrefix(name, "X-Stainless-") && !slices.Contains(incidental, name) {
			parts[name] = values
		}
	}
	return parts
}

func TestAPublicParserReadsTheJUnitFile(t *testing.T) {
	dir := shop(t, "Hey!! ]]></failure> <&\"\x00\x1b")
	execute(t, dir, nil, 3, "evals", "run", "rows.jsonl", "--junit", "junit.xml")
	var report struct {
		Tests, Errors int
		Testsuite     []struct {
			Testcase []struct {
				Name           string
				Error, Skipped []struct{ Message, Inner string }
			}
		}
	}
	if err := json.Unmarshal([]byte(execute(t, ".", nil, 0, "node", "node_modules/.bin/junit2json", filepath.Join(dir, "junit.xml"))), &report); err != nil {
		t.Fatal(err)
	}
	if text := fmt.Sprint(report); report.Tests != 6 || report.Errors != 1 || !strings.Contains(text, "needs --judge") || !strings.Contains(text, "]]></failure> <&") {
		t.Errorf("got %s", text)
	}
}

// BenchmarkJudging sets 1,000 judgments of 50 ms, 16 at once, against the least that they can take.
func BenchmarkJudging(b *testing.B) {
	const rows, delay, atOnce = 1000, 50 * time.Millisecond, 16
	outputs := make([]string, rows)
	for i := range outputs {
		outputs[i] = fmt.Sprint(i, strings.Repeat(" Your parcel is on its way.", 20))
	}
	for b.Loop() {
		server := judgetest.Start(func(judgetest.Request) judgetest.Reply {
			return judgetest.Reply{Text: judgetest.Verdict(true).Text, Delay: delay}
		})
		dir := shop(b, outputs...)
		for _, unit := range []string{"first/floor", "second/floor"} {
			start := time.Now()
			execute(b, dir, server.Env(), 0, "evals", "run", "rows.jsonl", "--grader", "promise", "--judge", "openai:m", "--concurrency", fmt.Sprint(atOnce))
			b.ReportMetric(float64(time.Since(start))/float64(rows*delay/atOnce), unit)
		}
		if server.Close(); len(server.Requests()) != rows || server.Peak() != atOnce {
			b.Errorf("%d requests, %d at once", len(server.Requests()), server.Peak())
		}
	}
}
