package dataset

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func inBundle(t *testing.T, do func(tx *bundle.Tx) error) {
	t.Helper()
	if err := bundle.Create(t.TempDir(), do); err != nil {
		t.Fatal(err)
	}
}

func TestRowsComeBackAsTheyWereWritten(t *testing.T) {
	tools := []llm.ToolCall{{ID: "t1", Name: "look", Arguments: map[string]any{"n": 7.0}}}
	history := []llm.Message{{Role: "user", Content: "Hi"}, {Role: "assistant", ToolCalls: tools}, {Role: "tool", Content: "no", ToolCallID: "t1", IsError: true}}
	options := llm.Options{
		Tools: []llm.Tool{{Name: "look", Parameters: map[string]any{}}}, ToolChoice: &llm.ToolChoice{Mode: "auto"},
		Format: &llm.Format{Schema: []byte(`{"type":"object"}`)}, Settings: map[string]any{"temperature": 0.0},
	}
	want := []llm.Call{{
		Row:          llm.Row{ID: "b2", CallSiteID: "s", System: "Be brief.", Messages: history, Output: `[{"type":"text","text":"x"}]`, ToolCalls: tools, TokensIn: new(0), LatencyMS: new(1.5), Options: options, WholeRequest: true},
		TokenDetails: llm.TokenDetails{CacheRead: new(0)},
		TraceID:      "a1", SpanID: "b2", Start: time.Unix(1772532000, 5).UTC(), Failed: true, RedactionState: "partial",
	}, {
		Row:       llm.Row{ID: "c3", CallSiteID: "s", Messages: history, Output: "Done"},
		SessionID: "c3", Labels: llm.Labels{Transcript: true, Invocation: "cli_agent"}, Repo: llm.RepoState{GitDiff: "+x"}, RedactionState: "none",
	}}
	inBundle(t, func(tx *bundle.Tx) error {
		site := &bundle.Site{ID: "s"}
		if err := write(tx, site, want); err != nil {
			return err
		}
		got, err := Read(tx.Reader, site)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		return err
	})
}

func TestRowsFromElsewhereAreReadAndKept(t *testing.T) {
	const theirs = `{"session_id":"x","note":"mine","observed_tokens_in":1200.0,"observed_tokens_out":"7","messages":[{"role":"user","content":[{"type":"text","text":"Fix it"}]},` +
		`{"role":"assistant","content":"Fixed","repo_state":{"commit":"abc"}}]}` + "\n"
	inBundle(t, func(tx *bundle.Tx) error {
		site := &bundle.Site{ID: "s"}
		tx.Write("datasets/s.jsonl", []byte(theirs))
		rows, err := Read(tx.Reader, site)
		if err != nil || len(rows) != 1 || rows[0].Output != "Fixed" || rows[0].Messages[0].Content != "Fix it" || rows[0].Repo.Commit != "abc" ||
			*rows[0].TokensIn != 1200 || *rows[0].TokensOut != 7 {
			t.Fatalf("got %v, %v", rows, err)
		}
		err = write(tx, site, append(rows, llm.Call{SpanID: "b2"}))
		if data, _ := tx.Read(site.DatasetPath); !strings.HasPrefix(string(data), theirs) || strings.Count(string(data), "\n") != 2 {
			t.Errorf("got %s", data)
		}
		return err
	})
}

func TestADatasetMayBeUTF16(t *testing.T) {
	inBundle(t, func(tx *bundle.Tx) error {
		data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(`{"observed_output":"café"}` + "\r\n"))
		tx.Write("datasets/s.jsonl", data)
		rows, err := Read(tx.Reader, &bundle.Site{ID: "s"})
		if len(rows) != 1 || rows[0].Output != "café" {
			t.Errorf("got %v", rows)
		}
		return err
	})
}

func TestADatasetStaysInsideTheBundle(t *testing.T) {
	inBundle(t, func(tx *bundle.Tx) error {
		for _, path := range []string{"../x.jsonl", "/tmp/x.jsonl", `..\x.jsonl`, "pipeline/meta.yaml"} {
			if _, err := Read(tx.Reader, &bundle.Site{Telemetry: bundle.Telemetry{DatasetPath: path}}); err == nil {
				t.Errorf("%s was accepted", path)
			}
		}
		return nil
	})
}

func write(tx *bundle.Tx, site *bundle.Site, calls []llm.Call) error {
	sample, err := OpenSample(tx, site)
	if err != nil {
		return err
	}
	return sample.Write(tx, site, calls)
}

func TestCopiedAndEditedRowsAreKept(t *testing.T) {
	inBundle(t, func(tx *bundle.Tx) error {
		site := &bundle.Site{ID: "s"}
		call := func(id, output string) llm.Call { return llm.Call{SpanID: id, Row: llm.Row{ID: id, Output: output}} }
		if err := write(tx, site, []llm.Call{call("a", "first"), call("b", "second")}); err != nil {
			return err
		}
		data, _ := tx.Read(site.DatasetPath)
		first, second, _ := strings.Cut(string(data), "\n")
		tx.Write(site.DatasetPath, []byte(first+"\r\n"+strings.Replace(first, "first", "copied", 1)+"\n"+strings.Replace(second, "second", "edited", 1)))
		if err := write(tx, site, []llm.Call{call("c", "third")}); err != nil {
			return err
		}
		rows, err := Read(tx.Reader, site)
		if len(rows) != 3 || rows[0].Output != "copied" || rows[1].Output != "edited" || rows[2].Output != "third" {
			t.Errorf("got %v", rows)
		}
		return err
	})
}

func TestARowThatLostTextIsCut(t *testing.T) {
	inBundle(t, func(tx *bundle.Tx) error {
		site, says := &bundle.Site{ID: "s"}, func(text string) llm.Row {
			return llm.Row{Messages: []llm.Message{{Role: llm.RoleUser, Content: text}}}
		}
		err := write(tx, site, []llm.Call{{Row: llm.Row{System: "Be" + Shortened}}, {Row: says("Hi" + Shortened)}, {Row: says(LeftOut)}, {Row: says("Hi"), OutputCut: true}})
		rows, _ := Read(tx.Reader, site)
		if len(rows) != 4 || slices.ContainsFunc(rows, func(c llm.Call) bool { return !c.Cut() }) {
			t.Errorf("got %v", rows)
		}
		return err
	})
}
