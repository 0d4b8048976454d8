// Package journeys runs terminal sessions against the real commands. Each folder under
// testdata is one area, and each script in it one journey.
package journeys

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evals/pkg/cli"
)

var update = flag.Bool("update", false, "rewrite the expected files inside the scripts")

// Other files of this package add their area's script commands and programs to these, in init.
var (
	scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){"exits": exits, "copytree": copyTree}
	programs       = map[string]func(){"evals": func() { cli.Main(cli.Root()) }}
)

func TestMain(m *testing.M) { testscript.Main(m, programs) }

func TestJourneys(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", area.Name()), Cmds: scriptCommands, UpdateScripts: *update,
				Setup: func(env *testscript.Env) error {
					env.Setenv("REPO", repository)
					env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
					return nil
				},
			})
		})
	}
}

// exits CODE PROGRAM ARG... runs a program and requires that exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// copytree FROM TO copies a folder.
func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
