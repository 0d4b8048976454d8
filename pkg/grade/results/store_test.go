package results

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/suite/bundle"
)

func TestPruneSparesTheBaselineAndRenamedRuns(t *testing.T) {
	dir, all := t.TempDir(), []string{"release"}
	for i := range RunsKept + 3 {
		all = append(all, time.Unix(int64(i), 0).UTC().Format(idTime)+"abcd")
	}
	for _, id := range all {
		if err := os.MkdirAll(filepath.Join(dir, bundle.RunsDir, id), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := Prune(dir, all[2]); err != nil {
		t.Fatal(err)
	}
	left, err := runIDs(dir)
	if diff := cmp.Diff(append([]string{"release", all[2]}, all[4:]...), left); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
