package results

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
)

func line(row, output, verdict string) string {
	return fmt.Sprintf(`{"grader_id":"g","row_id":%q,"sample_output":%q,"verdict":%q}`, row, output, verdict)
}

func read(t *testing.T, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, LabelsFile))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestPutLabelChangesOnlyItsOwnLabel(t *testing.T) {
	dir := t.TempDir()
	const others = `{"grader_id": "g", "row_id": "9", "verdict": "PASS", "by": "me"}` + "\nhalf a line\n"
	if err := os.WriteFile(filepath.Join(dir, LabelsFile), []byte("\ufeff"+strings.ReplaceAll(others, "\n", "\r\n")+line("1", "a", "pass")), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, label := range []string{line("1", "a", "fail"), line("1", "b", "pass"), line("2", "a", "unsure"), line("2", "a", "")} {
		if err := PutLabel(dir, []byte(strings.ReplaceAll(label, ",", ",\n"))); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(others+line("1", "a", "fail")+"\n"+line("1", "b", "pass")+"\n", read(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestPutLabelRefusesWhatIsNoLabel(t *testing.T) {
	for _, data := range []string{"", "[]", `{"verdict":"pass"}`, line("1", "a", "maybe"), line("1", "a", "pass") + "{}"} {
		if err := PutLabel(t.TempDir(), []byte(data)); !errors.Is(err, ErrNotLabel) {
			t.Errorf("%q: error %v", data, err)
		}
	}
}

func TestLabelsGivenAtOnceAreAllKept(t *testing.T) {
	dir := t.TempDir()
	var group errgroup.Group
	for i := range 12 {
		group.Go(func() error { return PutLabel(dir, []byte(line(fmt.Sprint(i), "a", "pass"))) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(read(t, dir), "\n"); lines != 12 {
		t.Errorf("%d labels, want 12", lines)
	}
}
