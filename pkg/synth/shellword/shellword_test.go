package shellword

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheShellReadsJoinedWordsAsSplitDoes(t *testing.T) {
	words := []string{"plain", "two words", "it's", `"$HOME" $(id) ; | & \ * ~ #`, "", "=ls", "café", "a=b"}
	command := Join(words...)
	out, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(words, strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")); diff != "" {
		t.Errorf("sh:\n%s", diff)
	}
	if diff := cmp.Diff(words, Split(command)); diff != "" {
		t.Errorf("Split:\n%s", diff)
	}
}

func TestSplitRefusesAllButAPlainCall(t *testing.T) {
	for _, command := range []string{
		"a && b", "a; b", "a | b", "a > f", "a < f", "a &", "a\nb", "a $(b)", "a `b`", `a "$b"`, "a *", "a ~", "a {b,c}",
		"a 'b", `a \' ; b`, "a (b)", "a # b", "a @b", "a 'b’; c ’'",
	} {
		if words := Split(command); words != nil {
			t.Errorf("Split(%q) = %q", command, words)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`evals step --answer 'drop 2; y' "a b"`)
	f.Fuzz(func(t *testing.T, command string) {
		words := Split(command)
		if diff := cmp.Diff(words, Split(Join(words...))); diff != "" {
			t.Fatal(diff)
		}
	})
}
