package host

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheShellReadsJoinedWordsAsSplitDoes(t *testing.T) {
	words := []string{"plain", "two words", "it's", `"$HOME" $(id) ; | & \ * ~ #`, "", "=ls", "café", "a=b"}
	command := JoinCommand(words...)
	out, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(words, strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")); diff != "" {
		t.Errorf("sh:\n%s", diff)
	}
	if diff := cmp.Diff(words, SplitCommand(command)); diff != "" {
		t.Errorf("SplitCommand:\n%s", diff)
	}
}

func TestSplitRefusesAllButAPlainCall(t *testing.T) {
	for _, command := range []string{
		"a && b", "a; b", "a | b", "a > f", "a < f", "a &", "a\nb", "a $(b)", "a `b`", `a "$b"`, "a *", "a ~", "a {b,c}",
		"a 'b", `a \' ; b`, "a (b)", "a # b", "a @b", "a 'b’; c ’'",
	} {
		if words := SplitCommand(command); words != nil {
			t.Errorf("SplitCommand(%q) = %q", command, words)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`evals step --answer 'drop 2; y' "a b"`)
	f.Fuzz(func(t *testing.T, command string) {
		words := SplitCommand(command)
		if diff := cmp.Diff(words, SplitCommand(JoinCommand(words...))); diff != "" {
			t.Fatal(diff)
		}
	})
}
