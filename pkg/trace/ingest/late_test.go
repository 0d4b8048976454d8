package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// splitLines has two calls for each request, whose spans look alike unless they are named. Only log records have their messages.
func splitLines(names ...string) (spans, logs []string) {
	for n := 1; n <= 12; n++ {
		summary := fmt.Sprintf("Parcel %d went to the wrong depot last week", n)
		for i, texts := range [][3]string{{"Summarise the ticket in one line.", "Where is it?", summary}, {"You write replies.", summary, "Sorry."}} {
			attrs := m{
				"gen_ai.operation.name": "chat", "gen_ai.request.model": "m1",
				"gen_ai.usage.input_tokens": 100*i + n, "gen_ai.usage.output_tokens": n, "gen_ai.usage.cost": 0.001 * float64(1+i),
			}
			spans = append(spans, spanLine(n, 2+i, 1, names[i], n*60_000+500*i, 10*n+i, attrs))
			for k, event := range []string{"system.message", "user.message", "choice"} {
				logs = append(logs, js(m{"trace_id": n, "span_id": 2 + i, "event_name": "gen_ai." + event, "body": m{"content": texts[k]}}))
			}
		}
	}
	return spans, logs
}

// facts is what a bundle's sites say, with their rows.
func facts(t *testing.T, dir string) (all []any) {
	for _, phrase := range []string{"Summarise", "replies"} {
		site, rows := siteWith(t, dir, phrase)
		all = append(all, site.ID, site.SampleCount, site.Observed, site.Model, site.SystemPrompt, site.ExpectedSpans, js(site.Feeds), len(rows), rows[0].Output != "")
	}
	return append(all, slices.Sorted(maps.Keys(snapshot(t, dir+"/pipeline"))), len(snapshot(t, dir+"/"+bundle.LedgersDir)))
}

func TestMessagesMayComeAfterTheirSpans(t *testing.T) {
	for _, names := range [][]string{{"chat m1", "chat m1"}, {"triage", "reply"}} {
		for _, fromCode := range []bool{false, true} {
			spans, logs := splitLines(names...)
			files := writeFiles(t, spans, logs)
			start := func() string {
				dir := t.TempDir()
				change(t, dir, func(tx *bundle.Tx) error {
					if !fromCode {
						return nil
					}
					return errors.Join(tx.Put(&bundle.Site{ID: "triage", FileHint: "a.py", SystemPrompt: "Summarise the ticket in one line."}),
						tx.Put(&bundle.Site{ID: "reply", FileHint: "a.py", SystemPrompt: "You write replies."}))
				})
				return dir
			}
			together := start()
			store(t, together, files...)
			for way, paths := range map[string][]string{"alone": files[1:], "with the spans": files} {
				dir := start()
				store(t, dir, files[0])
				if result := store(t, dir, paths...); result.NewCalls != 0 || result.CompletedCalls != 24 {
					t.Errorf("%s: %d new calls, %d completed", way, result.NewCalls, result.CompletedCalls)
				}
				if diff := cmp.Diff(facts(t, together), facts(t, dir)); diff != "" {
					t.Errorf("%v, %v, %s: %s", names, fromCode, way, diff)
				}
				before := snapshot(t, dir)
				store(t, dir, files[0])
				if store(t, dir, files[1]); !cmp.Equal(before, snapshot(t, dir)) {
					t.Errorf("%s: importing again changed the bundle", way)
				}
			}
		}
	}
}

func TestMessagesMayComeInParts(t *testing.T) {
	spans, logs := splitLines("chat m1", "chat m1")
	dir, files := t.TempDir(), writeFiles(t, spans[:20], logs[:30], logs[30:], spans[20:])
	calls := func() (counts []int) {
		change(t, dir, func(tx *bundle.Tx) error {
			b, err := tx.Load()
			for _, site := range b.Sites {
				counts = append(counts, site.SampleCount)
			}
			return err
		})
		return slices.Sorted(slices.Values(counts))
	}
	imported, _ := Import(files[1:2], Options{})
	defer imported.Close()
	if err := bundle.Create(dir, func(tx *bundle.Tx) error { _, err := imported.Store(tx); return err }); !errors.Is(err, telemetry.ErrInput) {
		t.Errorf("messages without any span: %v", err)
	}
	for n, step := range []struct {
		file  string
		calls []int
	}{{files[0], []int{20}}, {files[1], []int{5, 5, 10}}, {files[2], []int{10, 10}}, {files[3], []int{4, 10, 10}}, {files[2], []int{12, 12}}} {
		if store(t, dir, step.file); !slices.Equal(calls(), step.calls) {
			t.Fatalf("after import %d the sites have %v calls, want %v", n+1, calls(), step.calls)
		}
	}
}

func TestASettledSiteKeepsItsIDWhenItsMessagesCome(t *testing.T) {
	spans, logs := splitLines("step_one", "step_two")
	dir, files := t.TempDir(), writeFiles(t, spans[:1], logs[:3])
	id := store(t, dir, files[0]).CallSites[0].ID
	change(t, dir, func(tx *bundle.Tx) error {
		b, _ := tx.Load()
		b.Site(id).Provisional = false
		return tx.MoveSite(b, id, "triage")
	})
	store(t, dir, files[1])
	if site, rows := siteWith(t, dir, "Summarise"); site.ID != "triage" || site.SampleCount != 1 || len(rows) != 1 {
		t.Errorf("got %s", js(site))
	}
}
