package telemetry

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"evals/pkg/llm"

	"github.com/go-json-experiment/json"
)

// open reads each text as a file of its own.
func open(t *testing.T, texts ...string) (*Set, []*llm.Call) {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for i, text := range texts {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	set, err := Open(paths, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	var calls []*llm.Call
	if err := set.Each(func(c *llm.Call) error { calls = append(calls, c); return nil }); err != nil {
		t.Fatal(err)
	}
	return set, calls
}

func checkStory(t *testing.T, texts ...string) *Set {
	t.Helper()
	set, calls := open(t, texts...)
	got := mapped(calls, func(c *llm.Call) string {
		return js([]any{c.TraceID, c.SpanID, c.SessionID, c.ParentName, c.Model, c.Start.Format(time.TimeOnly), c.LatencyMS,
			c.System, c.Messages, c.Output, c.TokensIn, c.TokensOut, c.Failed})
	})
	asked := []llm.Message{{Role: "user", Content: storyQuestion}}
	want := []string{
		js([]any{storyTrace, "1111111111111111", "s1", "sort_post", "m1", "10:00:01", 1500, storySystem, asked, storyAnswer, 100, 9, false}),
		js([]any{storyTrace, "b7ad6b7169203331", "s1", "sort_post", "m1", "10:00:05", 1500, storySystem, asked, "", nil, nil, true}),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\nskipped: %v", diff, set.Skipped)
	}
	return set
}

func gzipped(text string) string {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func TestEveryContainerWithEveryDialect(t *testing.T) {
	for name, text := range stories() {
		t.Run(name, func(t *testing.T) {
			if set := checkStory(t, text); set.SkippedCount > 0 {
				t.Errorf("skipped %v", set.Skipped)
			}
			checkStory(t, gzipped(text), text)
		})
	}
}

func TestTheSameSpansInAllContainersCountOnce(t *testing.T) {
	var texts []string
	for _, write := range storyContainers {
		texts = append(texts, write(storyDialects()["genai"].spans()))
	}
	checkStory(t, texts...)
}

func TestTextAsEditorsAndShellsSaveIt(t *testing.T) {
	for _, name := range []string{"otlp lines/genai", "flat python console/genai", "jaeger/vercel", "csv langfuse"} {
		text := stories()[name]
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{"\uFEFF" + text, utf16, "Export of 3 March\n\n" + text, strings.ReplaceAll(text, "\n", "\r\n")} {
			checkStory(t, saved)
		}
	}
}

func TestCountsWithADecimalComma(t *testing.T) {
	checkStory(t, strings.ReplaceAll(stories()["csv phoenix/openinference"], ",100,", `,"100,0",`))
}

func TestDamageCostsOnlyItsOwnRecord(t *testing.T) {
	spans := storyDialects()["genai"].spans()
	other := spans[0]
	other.id = "dddddddddddddddd"
	line := js(otlpRequest(other))
	lines := strings.SplitAfter(storyContainers["otlp lines"](spans), "\n")
	for cut := 1; cut < len(line); cut += 7 {
		set := checkStory(t, lines[0]+line[:cut]+"\n"+lines[1]+lines[2])
		if len(set.Skipped) != 1 || set.Skipped[0].Line != 2 {
			t.Fatalf("cut after %q: skipped %v, want line 2", line[:cut], set.Skipped)
		}
	}
	for _, container := range []string{"otlp indented", "jaeger", "flat python console"} {
		other.name = "DAMAGE"
		text := storyContainers[container](slices.Insert(slices.Clone(spans), 1, other))
		if set := checkStory(t, strings.Replace(text, `DAMAGE"`, "", 1)); set.SkippedCount != 1 {
			t.Errorf("%s: skipped %v, want one", container, set.Skipped)
		}
	}
	for _, container := range []string{"protobuf", "otlp indented"} {
		text := storyContainers[container](append(slices.Clone(spans), other))
		if set := checkStory(t, text[:len(text)-120]); set.SkippedCount != 1 {
			t.Errorf("%s: skipped %v, want one", container, set.Skipped)
		}
	}
	checkStory(t, "[INFO] started\napp-1 | "+lines[0]+strings.Repeat("[", 5000)+"\n"+lines[1]+"bye\n"+lines[2])
}

func TestValuesLongerThanAChunkAreSplit(t *testing.T) {
	spans := storyDialects()["vercel"].spans()
	for i := range 40 {
		spans = slices.Insert(spans, 1, storySpan{id: fmt.Sprintf("%016x", i+1), name: "query", attrs: m{"rows": strings.Repeat("x", 40_000)}})
	}
	spans[0].attrs = with(spans[0].attrs, m{"padding": strings.Repeat("y", 2*splitAbove)})
	for name, write := range storyContainers {
		t.Run(name, func(t *testing.T) {
			if set := checkStory(t, write(spans)); !slices.Equal(set.OtherSpans(), []NameCount{{"query", 40}}) {
				t.Errorf("other spans: %v", set.OtherSpans())
			}
		})
	}
}

func TestAGzipBombIsRefused(t *testing.T) {
	block := gzipped(strings.Repeat(strings.Repeat(" ", 1<<20)+"\n", 8))
	_, err := Open([]string{"-"}, Options{Stdin: strings.NewReader(strings.Repeat(block, 40))})
	if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), "expands") {
		t.Fatalf("got %v", err)
	}
}

func TestACallMadeByAToolIsNotWrappedByTheCallThatAskedForIt(t *testing.T) {
	chat := m{"gen_ai.operation.name": "chat"}
	_, calls := open(t, js(otlpRequest(
		storySpan{id: "a1", attrs: with(chat, m{"gen_ai.system_instructions": "Plan the work."})},
		storySpan{id: "a2", parent: "a1", attrs: m{"gen_ai.operation.name": "execute_tool"}},
		storySpan{id: "a3", parent: "a2", second: 1, attrs: chat},
	)))
	if got := mapped(calls, func(c *llm.Call) string { return c.System }); !slices.Equal(got, []string{"Plan the work.", ""}) {
		t.Errorf("system prompts: %q", got)
	}
}

func TestIndexedMessagesAreInNumericOrder(t *testing.T) {
	attrs, want := m{"llm.request.type": "chat"}, ""
	for i := range 12 {
		attrs[fmt.Sprintf("gen_ai.prompt.%d.role", i)], attrs[fmt.Sprintf("gen_ai.prompt.%d.content", i)] = "user", fmt.Sprint(i)
		want += fmt.Sprint(i)
	}
	_, calls := open(t, js(otlpRequest(storySpan{id: "a1", attrs: attrs})))
	if got := strings.Join(mapped(calls[0].Messages, func(turn llm.Message) string { return turn.Content }), ""); got != want {
		t.Errorf("got %s", got)
	}
}

func TestCachedTokensThatWereLeftOutAreAdded(t *testing.T) {
	for _, test := range []struct {
		scope        string
		cached, want int
	}{{"app", 60, 100}, {"app", 900, 1000}, {"@traceloop/instrumentation-anthropic", 60, 160}} {
		_, calls := open(t, js(m{"scope": m{"name": test.scope}, "spans": []m{otlpSpan(storySpan{id: "a1", attrs: m{
			"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": test.cached,
		}}, strings.ToLower)}}))
		if got := *calls[0].TokensIn; got != test.want {
			t.Errorf("%v: got %d", test, got)
		}
	}
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTranscripts(t *testing.T) {
	claude, codex, opencode := fixture(t, "claude.jsonl"), fixture(t, "codex.jsonl"), fixture(t, "opencode.json")
	reversed := strings.Split(claude, "\n")
	slices.Reverse(reversed)
	var export struct {
		Messages []struct {
			Info  m
			Parts []m
		}
	}
	if err := json.Unmarshal([]byte(opencode), &export, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	var storage []string
	for _, message := range export.Messages {
		storage = append(append(storage, indented(message.Info)), mapped(message.Parts, func(part m) string { return indented(part) })...)
	}
	counts := slices.DeleteFunc(slices.Collect(strings.Lines(codex)), func(line string) bool { return !strings.Contains(line, "token_count") })
	fork := `{"type":"session_meta","payload":{"id":"x2","forked_from_id":"x1"}}` + "\n" + strings.ReplaceAll(strings.Join(counts, ""), "T10", "T11")
	for name, texts := range map[string][]string{
		"claude": {claude}, "claude reversed and twice": {strings.Join(reversed, "\n"), claude},
		"codex": {codex}, "codex with a fork": {fork, codex, codex}, "codex concatenated": {fork + codex + codex},
		"opencode": {opencode, opencode}, "opencode storage": storage,
	} {
		t.Run(name, func(t *testing.T) {
			_, calls := open(t, texts...)
			got := mapped(calls, func(c *llm.Call) string { return js([]any{c.Model, c.TokensIn, c.TokensOut, c.Output, c.Error}) })
			if diff := cmp.Diff([]string{`["m1",100,20,"Editing.",""]`, `["m1",120,5,"Raised.",""]`, `["m1",null,null,"","Overloaded"]`}, got); diff != "" {
				t.Fatal(diff)
			}
			if diff := cmp.Diff([]llm.Message{
				{Role: "user", Content: "Raise the limit"},
				{Role: "assistant", Content: "Editing.", ToolCalls: []llm.ToolCall{{ID: "t1", Name: "edit", Arguments: m{"file": "a.go"}}}},
				{Role: "tool", Content: "ok", ToolCallID: "t1"},
			}, calls[1].Messages); diff != "" {
				t.Error(diff)
			}
			if want := "--- a.go\n+++ a.go\n@@ -1,1 +1,1 @@\n-limit = 1\n+limit = 2\n"; calls[1].Repo.GitDiff != want {
				t.Errorf("diff: %q", calls[1].Repo.GitDiff)
			}
		})
	}
}

func TestACallWithoutContentTakesThatOfAWrapperAroundItAlone(t *testing.T) {
	bare := m{"gen_ai.operation.name": "chat"}
	full := with(bare, m{"gen_ai.input.messages": "Hi", "gen_ai.output.messages": "Hello"})
	_, calls := open(t, js(otlpRequest(
		storySpan{id: "a1", attrs: full}, storySpan{id: "a2", parent: "a1", attrs: bare},
		storySpan{id: "b1", attrs: full}, storySpan{id: "b2", parent: "b1", second: 1, attrs: bare}, storySpan{id: "b3", parent: "b1", second: 2, attrs: bare},
	)))
	if got := mapped(calls, func(c *llm.Call) string { return fmt.Sprint(len(c.Messages), c.Output) }); !slices.Equal(got, []string{"1Hello", "0", "0"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyInferenceIsACall(t *testing.T) {
	for operation, want := range map[string]int{
		"chat": 1, "text_completion": 1, "generate_content": 1, "embeddings": 0, "retrieval": 0, "fetch_response": 0,
		"execute_tool": 0, "create_agent": 0, "invoke_agent": 0, "invoke_workflow": 0, "plan": 0, "search_memory": 0,
	} {
		if _, calls := open(t, js(m{"name": operation, "attributes": m{"gen_ai.operation.name": operation, "gen_ai.request.model": "m1"}})); len(calls) != want {
			t.Errorf("%s is %d calls", operation, len(calls))
		}
	}
}

func TestAPageOfLangSmithsRunQuery(t *testing.T) {
	_, calls := open(t, js(m{"items": []m{
		{"id": "root-run", "trace_id": "root-run", "name": "sort_post", "run_type": "CHAIN"},
		{
			"id": "llm-run", "trace_id": "root-run", "parent_run_ids": []string{"root-run"}, "name": "ChatOpenAI", "run_type": "LLM", "thread_id": "s1",
			"metadata": m{"ls_model_name": "m1"}, "inputs": m{"messages": []m{{"role": "user", "content": "Hi"}}}, "prompt_tokens": 7,
		},
	}}))
	got := mapped(calls, func(c *llm.Call) string {
		return js([]any{c.ParentName, c.SessionID, c.Model, c.Messages[0].Content, c.TokensIn})
	})
	if diff := cmp.Diff([]string{`["sort_post","s1","m1","Hi",7]`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAForkOfCodexCountsItsParentsCallsUnderTheParentsKeys(t *testing.T) {
	keys := func(text string) []uint64 {
		set, _ := open(t, text)
		return slices.Sorted(slices.Values(mapped(set.Calls, func(c *Summary) uint64 { return c.Key })))
	}
	parent := fixture(t, "codex.jsonl")
	fork := `{"type":"session_meta","payload":{"id":"x2","forked_from_id":"x1"}}` + "\n" + parent
	for _, text := range []string{fork, `{"type":"session_meta","payload":{"id":"x3","forked_from_id":"x2"}}` + "\n" + fork} {
		if diff := cmp.Diff(keys(parent), keys(text)); diff != "" {
			t.Error(diff)
		}
	}
}
