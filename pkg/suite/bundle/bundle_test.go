package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t fataler, dir string, files map[string]string) string {
	t.Helper()
	for file, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	return dir
}

func read(t fataler, dir, file string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, file))
	must(t, err)
	return string(data)
}

// change loads the bundle in a transaction.
func change(t fataler, dir string, do func(tx *Tx, b *Bundle) error) {
	t.Helper()
	must(t, Update(dir, func(tx *Tx) error {
		b, err := tx.Load()
		if err != nil {
			return err
		}
		return do(tx, b)
	}))
}

func editedIDs(t *testing.T, dir string) (ids []string) {
	t.Helper()
	change(t, dir, func(tx *Tx, b *Bundle) error {
		lock, err := tx.Reader.Lock()
		for _, record := range b.AuthoredRecords() {
			if err == nil && tx.Edited(lock, record) {
				ids = append(ids, record.AuthoredID())
			}
		}
		return err
	})
	return ids
}

func synthesized(t *testing.T) string {
	dir := t.TempDir()
	change(t, dir, func(tx *Tx, _ *Bundle) (err error) {
		for _, name := range []string{"late", "rude"} {
			failure := &FailureMode{ID: ChildID("reply", name), Scope: ScopeSingleCall, CallSiteID: "reply", Name: name, Description: "It is " + name + "."}
			err = errors.Join(err, tx.PutAuthored(failure), tx.PutAuthored(&Grader{ID: GraderID(failure.ID), Name: name, Rationale: "Users leave.", Meta: &GraderMeta{Author: "default"}}))
		}
		return err
	})
	return dir
}

func replace(t *testing.T, dir, file, old, replacement string) {
	t.Helper()
	text := read(t, dir, file)
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q:\n%s", file, old, text)
	}
	write(t, dir, map[string]string{file: strings.ReplaceAll(text, old, replacement)})
}

func TestPutRewritesOnlyWhatChanged(t *testing.T) {
	const site = "# Ours.\n\nid: reply # stable\nreviewer: NO\nline_hint: [wrong type]\nconstraints:\n  - kind: length # agreed\n    source: memo\nmodel: small\n"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		dir := write(t, t.TempDir(), map[string]string{SitesDir + "/reply.yaml": strings.ReplaceAll(site, "\n", lineEnd)})
		change(t, dir, func(tx *Tx, b *Bundle) error {
			b.Sites[0].Model, b.Sites[0].Shape, b.Sites[0].Constraints[0].Kind = "large", "draft", "format"
			return tx.Put(b.Sites[0])
		})
		want := strings.NewReplacer("small", "large", "length", "format", "\n", lineEnd).Replace(site + "shape: draft\n")
		if diff := cmp.Diff(want, read(t, dir, SitesDir+"/reply.yaml")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnchangedRecordKeepsItsBytes(t *testing.T) {
	const file, shard = FailuresDir + "/reply.yaml", "\ufefffailure_modes:\n-   {id: 'reply::late',   tags: &t [a]}\n\n\n-   id: b\n    tags: *t"
	dir := write(t, t.TempDir(), map[string]string{file: shard})
	change(t, dir, func(tx *Tx, b *Bundle) error {
		return errors.Join(tx.Put(b.FailureModes[0]), tx.Put(b.FailureModes[1]))
	})
	if got := read(t, dir, file); got != shard {
		t.Errorf("got %q", got)
	}
}

func TestAnyGraderReadsBackAsItWasPut(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(1, 40, -1)
		want := &Grader{
			ID: "reply::late::grader", Name: text.Draw(t, "name"), JudgePrompt: text.Draw(t, "prompt") + "\n" + text.Draw(t, "more"),
			Command: rapid.SliceOfN(text, 1, 3).Draw(t, "command"), RubricLevels: rapid.MapOfN(text, text, 1, 3).Draw(t, "levels"),
		}
		change(t, dir, func(tx *Tx, _ *Bundle) error { return tx.Put(want) })
		b, err := Load(dir)
		must(t, err)
		got := b.Graders[0]
		got.Origin, got.Hash = want.Origin, ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPutRefusesARecordFromAnotherReading(t *testing.T) {
	dir := synthesized(t)
	stale, err := Load(dir)
	must(t, err)
	stale.FailureModes[0].Severity = High
	if err := Update(dir, func(tx *Tx) error { return tx.Put(stale.FailureModes[0]) }); err == nil {
		t.Error("the change was dropped in silence")
	}
}

func TestWhatCountsAsAnEdit(t *testing.T) {
	const shard, grader = FailuresDir + "/reply.yaml", GradersDir + "/reply/late.yaml"
	for name, test := range map[string]struct {
		file, old, replacement string
		want                   []string
	}{
		"a value":         {shard, "It is rude.", "It is curt.", []string{"reply::rude"}},
		"a comment":       {grader, "name: late", "name: late # mine", []string{"reply::late::grader"}},
		"a title comment": {grader, "id: reply::late::grader", "# Mine.\n\nid: reply::late::grader", []string{"reply::late::grader"}},
		"line ends":       {shard, "\n", "\r\n", nil},
		"quotes":          {grader, "Users leave.", "'Users leave.'", nil},
		"bookkeeping":     {shard, "grader_deferred: false", "grader_deferred: true", nil},
	} {
		dir := synthesized(t)
		replace(t, dir, test.file, test.old, test.replacement)
		if diff := cmp.Diff(test.want, editedIDs(t, dir)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestReviseKeepsWhoWroteARecord(t *testing.T) {
	dir := synthesized(t)
	replace(t, dir, GradersDir+"/reply/rude.yaml", "id: reply::rude::grader", "# Mine.\n\nid: reply::rude::grader")
	change(t, dir, func(tx *Tx, b *Bundle) (err error) {
		for _, grader := range b.Graders {
			err = errors.Join(err, tx.Revise(grader, func() { grader.ID = "new_" + grader.ID }))
		}
		return err
	})
	if diff := cmp.Diff([]string{"new_reply::rude::grader"}, editedIDs(t, dir)); diff != "" {
		t.Error(diff)
	}
	if _, err := os.Stat(filepath.Join(dir, GradersDir, "reply")); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(read(t, dir, GradersDir+"/new_reply/rude.yaml"), "# Mine.") {
		t.Errorf("the graders did not move whole (%v)", err)
	}
}

func TestALockWithoutDigestsIsAdoptedAsItWasFound(t *testing.T) {
	const kept, edited = "id: a::kept::grader\n", "id: a::edited::grader\n"
	dir := write(t, t.TempDir(), map[string]string{
		"graders/a/kept.yaml": kept, "graders/a/edited.yaml": edited + "name: mine\n",
		LockFile: "version: 1\nnote: ours # stays\ngraders:\n  a/kept: '" + Hash([]byte(kept)) + "'\n  a/edited: '" + Hash([]byte(edited)) + "'\n",
	})
	change(t, dir, func(tx *Tx, _ *Bundle) error { return tx.PutAuthored(&Grader{ID: "a::new::grader"}) })
	if diff := cmp.Diff([]string{"a::edited::grader"}, editedIDs(t, dir)); diff != "" {
		t.Error(diff)
	}
	if lock := read(t, dir, LockFile); !strings.Contains(lock, "note: ours # stays") {
		t.Errorf("an unknown key is lost:\n%s", lock)
	}
}

func TestLoadOrdersFolderByFolderAndGoesOnAfterABadFile(t *testing.T) {
	b, err := Load(write(t, t.TempDir(), map[string]string{
		SitesDir + "/a.yaml": "id: a", SitesDir + "/a/x.yaml": "id: a::x", SitesDir + "/a-b.yaml": "id: a-b", SitesDir + "/bad.yaml": "id: [",
		SitesDir + "/empty.yaml": "", SitesDir + "/._a.yaml": "\x00\x05", SitesDir + "/other.yml": "id: other", GradersDir + "/a/b.yaml": "- list",
	}))
	if err == nil || !strings.Contains(err.Error(), "bad.yaml") || len(b.Unreadable) != 1 {
		t.Errorf("got %v", err)
	}
	var ids []string
	for _, site := range b.Sites {
		ids = append(ids, site.ID)
	}
	if diff := cmp.Diff([]string{"a::x", "a-b", "a"}, ids); diff != "" {
		t.Error(diff)
	}
	if b.Grader("a::b::grader").LoadError == nil {
		t.Error("the unreadable grader has no error")
	}
}

func TestBodyDigestIgnoresOuterSpaceOnly(t *testing.T) {
	digest := func(prompt, rubric string) string { return (&Grader{JudgePrompt: prompt, Rubric: rubric}).BodyDigest() }
	if got := digest("\nJudge. \x1c\n", "Rule.\u00a0\n\n"); got != Hash([]byte("Judge.\n\nRule.")) {
		t.Errorf("got %s", got)
	}
	if digest("Judge.", " ") != Hash([]byte("Judge.")) || digest(" Judge.", "") == digest("Judge.", "") {
		t.Error("a blank rubric must not count, and an indent must")
	}
}
