package bundle

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestIDsBecomeNamesThatWindowsAccepts(t *testing.T) {
	for id, want := range map[string]string{
		"sha::09af::late::grader": "graders/sha/09af/late.yaml",
		"aux::Nul.txt::grader":    "graders/%61ux/%4Eul.txt.yaml",
		"com1::why?::grader":      "graders/%63om1/why%3F.yaml",
		"v1.::a:b::grader":        "graders/v1%2E/a%3Ab.yaml",
		"100%::café::grader":      "graders/100%25/café.yaml",
		"con .x::lpt²::grader":    "graders/%63on .x/%6Cpt².yaml",
		".git::._a::grader":       "graders/%2Egit/%2E_a.yaml",
	} {
		if got, err := GraderPath(id); got != want || err != nil || GraderIDAt(got) != id {
			t.Errorf("%s: got %q, %v; want %q", id, got, err, want)
		}
	}
	for _, id := range []string{"", "..", "a::..::b", "../a", `a\b`, "a::::b", "/etc", "a:: ::b", strings.Repeat("x", 201)} {
		if file, err := ShardPath(SitesDir, id); err == nil {
			t.Errorf("%q became %s", id, file)
		}
	}
}

func FuzzGraderPath(f *testing.F) {
	f.Add("reply::too_long")
	f.Add("CON.a::b ::%41:::")
	unsafe := regexp.MustCompile(`(?i)[<>:"|?*\\\x00-\x1f]|[. ]/|/(con|prn|aux|nul|com\d|lpt\d) *[./]`)
	f.Fuzz(func(t *testing.T, subject string) {
		file, err := GraderPath(GraderID(subject))
		if err == nil && (!Inside(file) || unsafe.MatchString(file) || GraderIDAt(file) != GraderID(subject)) {
			t.Fatalf("%q became %q", subject, file)
		}
	})
}

func TestInside(t *testing.T) {
	for file, want := range map[string]bool{
		"datasets/sha::09af.jsonl": true, "./datasets/a.jsonl": true,
		"../a": false, "a/../../b": false, `..\a`: false, "/etc/passwd": false, `C:\a`: false, `\\host\share`: false, "": false,
	} {
		if Inside(file) != want {
			t.Errorf("%q: want %v", file, want)
		}
	}
}

func TestIDsThatDifferOnlyInCaseAreRefused(t *testing.T) {
	dir := t.TempDir()
	put := func(ids ...string) error {
		return Update(dir, func(tx *Tx) error {
			for _, id := range ids {
				must(t, tx.Put(&Site{ID: id}))
			}
			return nil
		})
	}
	must(t, put("reply", "sha::1"))
	for _, ids := range [][]string{{"Reply"}, {"SHA::2"}, {"title", "Title"}} {
		if err := put(ids...); err == nil || !strings.Contains(err.Error(), "letter case") {
			t.Errorf("%v: got %v", ids, err)
		}
	}
	if b, err := Load(dir); err != nil || len(b.Sites) != 2 {
		t.Errorf("a refused change left a trace (%v)", err)
	}
}

func TestNoLinkLeadsOutside(t *testing.T) {
	for _, link := range []string{SitesDir + "/reply.yaml", SitesDir, PipelineDir, CacheDir, ignoreFile} {
		top := write(t, t.TempDir(), map[string]string{"outside/reply.yaml": "id: secret\n"})
		dir, target := filepath.Join(top, "bundle"), filepath.Join(top, "outside")
		if filepath.Ext(link) == ".yaml" || link == ignoreFile {
			target = filepath.Join(target, "reply.yaml")
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o777))
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system does not allow links:", err)
		}
		if b, _ := Load(dir); b != nil && b.Site("secret") != nil {
			t.Errorf("%s: the link was read", link)
		}
		err := Update(dir, func(tx *Tx) error { return tx.Put(&Site{ID: "reply"}) })
		if entries, _ := os.ReadDir(filepath.Join(top, "outside")); len(entries) != 1 || read(t, top, "outside/reply.yaml") != "id: secret\n" {
			t.Errorf("%s: the link was written through (%v)", link, err)
		}
	}
}
