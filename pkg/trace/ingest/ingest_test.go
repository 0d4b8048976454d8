package ingest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dataset"

	"github.com/go-json-experiment/json"
)

type m = map[string]any

func js(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true), json.FormatNilSliceAsNull(true))
	return string(data)
}

func spanLine(trace, id, parent int, name string, startMS, tookMS int, attrs m) string {
	start := 1_772_532_000_000 + startMS
	return js(m{"trace_id": trace, "span_id": id, "parent_id": parent, "name": name, "start_time": start, "end_time": start + tookMS, "attributes": attrs})
}

func chat(system, user, output string) m {
	return m{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "m1", "gen_ai.system_instructions": system,
		"gen_ai.input.messages": user, "gen_ai.output.messages": output, "gen_ai.usage.input_tokens": 10 + len(user), "gen_ai.usage.output_tokens": len(output),
	}
}

// shopLines has, for each request, a triage call whose summary goes into a reply, under a wrapper of its own.
// Request 7 fails, and request 11 is slow.
func shopLines(requests int) (lines []string) {
	for n := 1; n <= requests; n++ {
		at, summary := n*60_000, fmt.Sprintf("Parcel %d went to the wrong depot last week", n)
		triage := chat(fmt.Sprintf("Today is 2026-03-%02d. Summarise the ticket of c%d@example.com in one line.", 1+n%28, n), "Where is it?", summary)
		reply := chat(fmt.Sprintf("You write replies for %s. Never promise a refund.", []string{"Ada", "Bo Chen"}[n%2]), "Notes: "+summary, "Sorry about that.")
		triage["ai.telemetry.metadata.team"], triage["gen_ai.usage.cost"] = "care", 0.002
		took := 100 + n%10
		switch n {
		case 7:
			reply["error.type"], reply["gen_ai.output.messages"] = "RateLimit", ""
		case 11:
			took = 9000
		}
		lines = append(lines, spanLine(n, 2, 1, "chat m1", at, 50, triage), spanLine(n, 4, 3, "chat m1", at+60, took, reply),
			spanLine(n, 3, 1, "call_llm", at+60, took, reply), spanLine(n, 1, 0, "handle", at, 10_000, m{}))
	}
	return lines
}

func writeFiles(t testing.TB, files ...[]string) (paths []string) {
	dir := t.TempDir()
	for i, lines := range files {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(paths[i], []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func store(t testing.TB, dir string, paths ...string) (result *Result) {
	t.Helper()
	imported, err := Import(paths, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer imported.Close()
	change(t, dir, func(tx *bundle.Tx) (err error) {
		result, err = imported.Store(tx)
		return err
	})
	return result
}

func change(t testing.TB, dir string, do func(*bundle.Tx) error) {
	t.Helper()
	if err := bundle.Create(dir, func(tx *bundle.Tx) error {
		tx.Now = time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
		return do(tx)
	}); err != nil {
		t.Fatal(err)
	}
}

func snapshot(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

// siteWith returns the site whose learned prompt has the phrase, and its rows.
func siteWith(t *testing.T, dir, phrase string) (site *bundle.Site, rows []llm.Call) {
	t.Helper()
	change(t, dir, func(tx *bundle.Tx) error {
		b, err := tx.Load()
		found := slices.DeleteFunc(b.Sites, func(s *bundle.Site) bool { return !strings.Contains(s.ObservedPrompt, phrase) })
		if err != nil || len(found) != 1 {
			return fmt.Errorf("%d sites have %q: %w", len(found), phrase, err)
		}
		site = found[0]
		rows, err = dataset.Read(tx.Reader, site)
		return err
	})
	return site, rows
}

func TestOrderRepetitionAndFilesMakeNoDifference(t *testing.T) {
	lines, clean := shopLines(14), t.TempDir()
	want := store(t, clean, writeFiles(t, lines)...)
	rapid.Check(t, func(r *rapid.T) {
		mixed := rapid.Permutation(append(slices.Clone(lines), rapid.SliceOfN(rapid.SampledFrom(lines), 0, 30).Draw(r, "repeated")...)).Draw(r, "order")
		files, dir := slices.Collect(slices.Chunk(mixed, rapid.IntRange(10, len(mixed)).Draw(r, "lines a file"))), t.TempDir()
		got := store(t, dir, writeFiles(t, files...)...)
		if diff := cmp.Diff(want, got) + cmp.Diff(snapshot(t, clean), snapshot(t, dir)); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestFiguresRowsAndChains(t *testing.T) {
	dir := t.TempDir()
	store(t, dir, writeFiles(t, shopLines(40))...)
	triage, triageRows := siteWith(t, dir, "Today is {date}. Summarise the ticket of {email} in one line.")
	reply, replyRows := siteWith(t, dir, "You write replies for {text}. Never")
	if diff := cmp.Diff(&bundle.Observed{
		FirstSeen: "2026-03-03T10:01:00Z", LastSeen: "2026-03-03T10:40:00Z", ErrorRate: new(0.025), RefusalRate: new(0.0),
		P50LatencyMS: new(105), P95LatencyMS: new(109), P50TokensIn: new(60), P95TokensIn: new(60), P95TokensOut: new(17), RedactionState: "none",
	}, reply.Observed); diff != "" {
		t.Error(diff)
	}
	if *triage.Observed.CostEstimateUSD != 0.002 || !slices.Contains(triage.ExpectedSpans, observedSpan("metadata.team", "care")) || triage.DefaultGradeMode != "" {
		t.Errorf("triage: %s", js(triage))
	}
	if feeds := triage.Feeds; len(feeds) != 1 || feeds[0].CallSiteID != reply.ID || feeds[0].Traces != 39 || feeds[0].Carried != checkedTraces || reply.Feeds != nil {
		t.Errorf("feeds: %v and %v", feeds, reply.Feeds)
	}
	var shared, failed, slow int
	for i, row := range replyRows {
		if slices.ContainsFunc(triageRows, func(other llm.Call) bool { return other.TraceID == row.TraceID }) {
			shared++
		}
		if row.Failed {
			failed++
		} else if *row.LatencyMS == 9000 {
			slow++
		}
		if i > 0 && row.Start.Sub(replyRows[i-1].Start) > 12*time.Minute {
			t.Errorf("no row for long before %v", row.Start)
		}
	}
	if len(replyRows) != maxRows || shared < maxChainedRows || failed != 1 || slow != 1 {
		t.Errorf("%d rows: %d in a chain, %d failed, %d slow", len(replyRows), shared, failed, slow)
	}
	if text := js(snapshot(t, dir)); strings.Contains(text, "@example.com") {
		t.Error("an address was written")
	}
}

func TestLaterImportsAddUp(t *testing.T) {
	lines, whole, stepwise := shopLines(40), t.TempDir(), t.TempDir()
	store(t, whole, writeFiles(t, lines)...)
	// The first file ends between a call and its wrapper, and the last repeats some of the second.
	files := writeFiles(t, lines[:6], lines[6:100], lines[80:])
	store(t, stepwise, files[0])
	reply, _ := siteWith(t, stepwise, "replies")
	change(t, stepwise, func(tx *bundle.Tx) error {
		b, _ := tx.Load()
		return tx.MoveSite(b, reply.ID, "reply")
	})
	store(t, stepwise, files[1])
	store(t, stepwise, files[2])
	for _, phrase := range []string{"replies", "Summarise"} {
		want, _ := siteWith(t, whole, phrase)
		got, rows := siteWith(t, stepwise, phrase)
		if diff := cmp.Diff([]any{want.Observed, want.SystemPrompt, 40, maxRows}, []any{got.Observed, got.SystemPrompt, got.SampleCount, len(rows)}); diff != "" {
			t.Error(diff)
		}
	}
	if triage, _ := siteWith(t, stepwise, "Summarise"); len(triage.Feeds) != 1 || triage.Feeds[0].CallSiteID != "reply" || triage.Feeds[0].Traces != 39 {
		t.Errorf("feeds: %v", triage.Feeds)
	}
	before := snapshot(t, stepwise)
	if again := store(t, stepwise, files...); again.NewCalls != 0 || again.LLMCalls != 80 || !cmp.Equal(before, snapshot(t, stepwise)) {
		t.Errorf("a second import added %d of %d calls:\n%s", again.NewCalls, again.LLMCalls, cmp.Diff(before, snapshot(t, stepwise)))
	}
}

func TestCallsJoinTheSitesFromCode(t *testing.T) {
	guess := []bundle.ExpectedSpan{{MatchField: "name", MatchPattern: "rank_*", Kind: "span", Confidence: "low"}}
	dir, sites := t.TempDir(), []*bundle.Site{
		{ID: "french", SystemPrompt: "Translate ${what} into French."},
		{ID: "german", SystemPrompt: "Translate %s into German."},
		{ID: "title", Scanned: bundle.Scanned{UserPrompt: "Write a title for this chat: {chat}"}},
		{ID: "rank", ExpectedSpans: guess},
		{ID: "located", FileHint: "app/tag.py", LineHint: 12},
	}
	change(t, dir, func(tx *bundle.Tx) error {
		for _, site := range sites {
			if err := tx.Put(site); err != nil {
				return err
			}
		}
		return nil
	})
	located := chat("Label the photo.", "x", "y")
	located["code.file.path"], located["code.line.number"] = "/srv/app/tag.py", 14
	var lines []string
	for i, attrs := range []m{
		chat("Translate the mail into French.", "x", "y"), chat("Translate the mail into German.", "x", "y"), chat("Translate the mail into German.", "x", "y"),
		chat("", "Write a title for this chat: boots", "y"), located, chat("Judge the joke for its timing.", "x", "y"),
	} {
		lines = append(lines, spanLine(i+1, 1, 0, "chat m1", 0, 1, attrs))
	}
	lines = append(lines, spanLine(99, 1, 0, "rank_hits", 0, 1, chat("Order the hits by relevance.", "x", "y")))
	got := map[string]int{}
	for _, site := range store(t, dir, writeFiles(t, lines)...).CallSites {
		got[strings.SplitAfter(site.ID, "::")[0]] += site.Calls
	}
	if diff := cmp.Diff(map[string]int{"french": 1, "german": 2, "title": 1, "rank": 1, "located": 1, "sha::": 1}, got); diff != "" {
		t.Error(diff)
	}
	rank, _ := siteWith(t, dir, "relevance")
	if diff := cmp.Diff([]bundle.ExpectedSpan{observedSpan("name", "rank_hits"), observedSpan("model", "m1")}, rank.ExpectedSpans); diff != "" {
		t.Error(diff)
	}
	if french, _ := siteWith(t, dir, "French"); french.SystemPrompt != sites[0].SystemPrompt {
		t.Errorf("the prompt from the code became %q", french.SystemPrompt)
	}
}

func TestEnsemblesConversationsAndBlankedPrompts(t *testing.T) {
	dir, vote := t.TempDir(), chat("Vote on the answer.", "42?", "yes")
	result := store(t, dir, writeFiles(t, []string{
		spanLine(1, 2, 1, "chat", 0, 100, vote), spanLine(1, 3, 1, "chat", 5, 100, vote),
		spanLine(2, 1, 0, "chat", 0, 100, chat("<REDACTED>", "[PII]", "***")),
	})...)
	if site, _ := siteWith(t, dir, "Vote"); len(site.EnsembleSpanIDs) != 2 || site.DefaultGradeMode != bundle.PerConversation {
		t.Errorf("got %s", js(site))
	}
	if site, rows := siteWith(t, dir, "REDACTED"); site.ID != blankedSite || rows[0].RedactionState != llm.Redacted || !strings.Contains(js(result.Warnings), "placeholder") {
		t.Errorf("got %s and %v", js(site), result.Warnings)
	}
}

func TestNothingPersonalSurvivesInNamesIDsOrErrors(t *testing.T) {
	const address = "ida@example.org"
	dir, attrs := t.TempDir(), chat("", "Card 4242 4242 4242 4242", js(m{"to": address}))
	for _, key := range []string{"session.id", "error.type", "gen_ai.agent.name", "gen_ai.request.model", "code.file.path", "ai.telemetry.metadata.owner", "tessary.call_site.id"} {
		attrs[key] = "for " + address
	}
	result := store(t, dir, writeFiles(t, []string{
		spanLine(1, 2, 1, "mail "+address, 0, 1, attrs), spanLine(1, 3, 1, "chat "+address, 9, 1, attrs), spanLine(1, 4, 1, "query "+address, 0, 1, m{}),
	})...)
	if text := js(result) + js(snapshot(t, dir)); result.LLMCalls != 2 || strings.Contains(text, address) || strings.Contains(text, "4242 4242") {
		t.Error(text)
	}
}

func TestNamesThatHoldDataDoNotEachBecomeASite(t *testing.T) {
	var lines []string
	for n := range maxNames + 30 {
		lines = append(lines, spanLine(1, n+2, 1, fmt.Sprintf("job_%c%c", 'a'+n/26, 'a'+n%26), 10*n, 1, m{"gen_ai.operation.name": "chat"}))
	}
	result, feeds := store(t, t.TempDir(), writeFiles(t, lines)...), 0
	for _, site := range result.CallSites {
		feeds += len(site.Feeds)
	}
	if len(result.CallSites) != maxNames+1 || result.CallSites[0].Calls != 30 || feeds != maxPairs {
		t.Errorf("%d sites, the busiest with %d calls, and %d feeds", len(result.CallSites), result.CallSites[0].Calls, feeds)
	}
}

func TestTextThatTheExporterShortenedMakesNoRow(t *testing.T) {
	const system = "Vote on the answer."
	dir := t.TempDir()
	result := store(t, dir, writeFiles(t, []string{
		spanLine(1, 1, 0, "chat", 0, 1, chat(system, "42?", `{"vote": "the model ran out of tok`)),
		spanLine(2, 1, 0, "chat", 0, 1, chat(system, "42?", `[{"role":"assistant","content":"ye`)),
		spanLine(3, 1, 0, "chat", 0, 1, chat(system, `[{"role":"user","content":"4`, "yes")),
		strings.Replace(spanLine(4, 1, 0, "chat", 0, 1, chat(system, "42?", "NODE")), `"NODE"`, "'ye'... 1 more character", 1),
	})...)
	if site, rows := siteWith(t, dir, "Vote"); site.SampleCount != 4 || len(rows) != 1 || !strings.Contains(js(result.Warnings), "3 of 4") {
		t.Errorf("%d calls, rows %s, warnings %v", site.SampleCount, js(rows), result.Warnings)
	}
}
