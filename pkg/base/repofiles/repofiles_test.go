package repofiles

import (
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestListFollowsGitWhereThereIsARepository(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		".gitignore": {Data: []byte("out/\n")}, "out/a.js": {}, "src/é b.py": {}, "node_modules/x.js": {},
	}); err != nil {
		t.Fatal(err)
	}
	expect := func(dir string, want ...string) {
		t.Helper()
		got, err := List(dir)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("List(%s): %v\n%s", dir, err, diff)
		}
	}
	expect(dir, ".gitignore", "out/a.js", "src/é b.py")
	if out, err := exec.Command("git", "init", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	expect(dir, ".gitignore", "node_modules/x.js", "src/é b.py")
	expect(dir+"/src", "é b.py")
	expect(dir+"/out", "a.js")
}
