package publish

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/page/webpage"
	"evals/pkg/suite/bundle"
)

func TestOnlyTheFormatIsSentAndItIsRedacted(t *testing.T) {
	const grader = "id: sha::1f::x::grader # as written\nexamples: [{output: ana@example.com}]\r\n"
	files := map[string]string{
		"graders/sha/1f/x.yaml":           grader,
		"pipeline/packs.yaml":             "national_id: '078051120'\n",
		"pipeline/call_sites/sha/1f.yaml": "id: sha::1f # ask bo@example.com\nsystem_prompt: ana@example.com pays with 4111 1111\n  1111 1111\n",
		"datasets/sha__1f.jsonl":          "{\"o\": \"fine\"}\r\n" + `{"o": "{\"to\":\"ana\\u0040example.com\"}", "redaction_state": "none"}` + "\n{\"cut\": \"ana@example.com",
		"report.md":                       "Write to ana@example.com.\n",
		"index.html":                      `<p>ana@example.com<script type="application/json">{"p":"<\/script>\nana@example.com"}</script>`,
		"packs/own/failures.md":           "Look.\n", ".synth-lock.yaml": "version: 1\n",
	}
	for _, stray := range []string{
		".env", "labels.jsonl", "drafts/a.yaml", "runs/index.html", "recordings/a.jsonl", ".cache/a.yaml", "telemetry/a.json", "pipeline/notes.yaml",
		"graders/.hidden.yaml", "graders/x.yaml.bak", "datasets/raw/a.jsonl", "datasets/export.csv", "packs/own/keys.txt", "../private/a.yaml",
	} {
		files[stray] = "stray: true\n"
	}
	p := newPlatform(t, nil)
	s := newSession(t, p, files)
	expect(t, s.logIn(), "")
	receipt, err := s.upload(Upsert)
	expect(t, err, "")

	const dataset = "{\"o\": \"fine\"}\n" + `{"o":"{\"to\":\"[EMAIL_1]\"}","redaction_state":"partial"}` + "\n{\"cut\": \"[EMAIL_1]"
	want := map[string]map[string]string{
		imports: {
			".tessary/.synth-lock.yaml":                "version: 1\n",
			".tessary/datasets/sha__1f.jsonl":          dataset,
			".tessary/graders/sha/1f/x.yaml":           grader,
			".tessary/pipeline/packs.yaml":             "national_id: '[NATIONAL_ID_1]'\n",
			".tessary/index.html":                      `<p>[EMAIL_1]<script type="application/json">{"p":"\u003c/script>\n[EMAIL_1]"}</script>`,
			".tessary/packs/own/failures.md":           "Look.\n",
			".tessary/pipeline/call_sites/sha/1f.yaml": "id: sha::1f\nsystem_prompt: '[EMAIL_1] pays with [CARD_1]'\n",
			".tessary/pipeline/meta.yaml":              "version: 0.14.0\n",
			".tessary/report.md":                       "Write to [EMAIL_1].\n",
		},
		rows: {"sha::1f.jsonl": dataset},
	}
	project := p.URL + "/orgs/acme/projects/desk"
	if diff := cmp.Diff(want, p.files) + cmp.Diff(&Receipt{"acme/desk", project + "/setup?step=connect-traces", project + "/runs/r1", 2}, receipt); diff != "" {
		t.Error(diff)
	}
	if onDisk, _ := os.ReadFile(filepath.Join(s.EvalsDir, "report.md")); string(onDisk) != files["report.md"] {
		t.Error("the upload changed a file")
	}
}

// The page's policy names its script and styles by hash, so it would stop working if either were changed.
func TestRedactingTheRealPageChangesOnlyItsData(t *testing.T) {
	s := newSession(t, newPlatform(t, nil), map[string]string{"pipeline/call_sites/a.yaml": "id: a\nsystem_prompt: Ask ana@example.com\n"})
	reader, err := bundle.Open(s.EvalsDir)
	expect(t, err, "")
	defer reader.Close()
	loaded, err := reader.Load()
	expect(t, err, "")
	page, err := webpage.Render(reader, loaded, webpage.Options{})
	expect(t, err, "")
	want := strings.ReplaceAll(string(page), "ana@example.com", "[EMAIL_1]")
	if diff := cmp.Diff(want, redactPage(string(page), nil)); diff != "" || want == string(page) {
		t.Errorf("%.2000s", diff)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	p := newPlatform(t, nil)
	s := newSession(t, p, map[string]string{"../private/a.jsonl": "{}", "drafts/a.yaml": "a: 1", "graders/.keep": ""})
	for link, target := range map[string]string{"datasets": "../private", "graders/a.yaml": "../drafts/a.yaml"} {
		if err := os.Symlink(target, filepath.Join(s.EvalsDir, link)); err != nil {
			t.Skip("this system has no symbolic links:", err)
		}
	}
	expect(t, s.logIn(), "")
	_, err := s.upload(Replace)
	expect(t, err, "graders/a.yaml is a link")
	_, err = s.upload(Upsert)
	if expect(t, err, ""); !slices.Equal(slices.Collect(maps.Keys(p.files[imports])), []string{".tessary/pipeline/meta.yaml"}) {
		t.Errorf("sent %v", p.files)
	}
}

func TestUploadFailures(t *testing.T) {
	for want, script := range map[string]map[string][]string{
		"": {imports: {"500", "drop", "202"}, rows: {"503", "429"}},
		"may have accepted them without saying so (cannot reach": {rows: {"drop"}},
		"may have accepted them without saying so (HTTP 504":     {rows: {"504"}},
		"run publish link again":                                 {imports: {"401"}},
		"the upload failed: HTTP 422":                            {imports: {"422"}},
		"the upload failed: HTTP 500":                            {imports: slices.Repeat([]string{"500"}, attempts)},
		"cannot reach the platform":                              {imports: slices.Repeat([]string{"drop"}, attempts)},
		"datasets failed: HTTP 500":                              {rows: slices.Repeat([]string{"500"}, attempts)},
		"no longer takes dataset uploads":                        {rows: {"404"}},
	} {
		t.Run(want, func(t *testing.T) {
			s := newSession(t, newPlatform(t, script), map[string]string{"datasets/a.jsonl": "{}\n"})
			_, err := s.upload(Upsert)
			expect(t, err, "not linked")
			expect(t, s.logIn(), "")
			_, err = s.upload(Upsert)
			expect(t, err, want)
		})
	}
}

func TestWhatCannotBeRedactedIsNotSent(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"chains.yaml:1":    {"pipeline/chains.yaml": "a: ["},
		"save it as UTF-8": {"datasets/a.jsonl": "{\x00}\x00"},
	} {
		_, err := Collect(newSession(t, newPlatform(t, nil), files).EvalsDir, true)
		expect(t, err, want)
	}
}

func TestDatasetsThatAreLeftOutAreNotRead(t *testing.T) {
	payload, err := Collect(newSession(t, newPlatform(t, nil), map[string]string{"datasets/a.jsonl": "\x00"}).EvalsDir, false)
	if expect(t, err, ""); len(payload.Files) != 1 {
		t.Errorf("would send %v", payload.Files)
	}
}
