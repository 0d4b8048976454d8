package cli

import (
	"io"
	"os"
	"strings"
	"testing"
)

func TestAtATerminalValidateAloneChecksTheBundle(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir+"/"+DefaultEvalsDir, os.DirFS("../suite/validate/testdata/valid")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	var out strings.Builder
	if code := Validate().Run(&Env{Stdout: &out, Stderr: io.Discard, Terminal: true}, nil); code != 0 || !strings.Contains(out.String(), "bundle: OK (partial") {
		t.Errorf("exit %d: %s", code, &out)
	}
}
