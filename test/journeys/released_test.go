package journeys

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

func init() {
	scriptCommands["released"] = unpackReleased
	scriptCommands["verdicts"] = verdicts
}

// released VERSION/NAME unpacks files that a released binary stored.
func unpackReleased(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := txtar.ParseFile(filepath.Join(ts.Getenv("REPO"), "test/journeys/testdata/released", args[0]+".txtar"))
	ts.Check(err)
	for _, file := range archive.Files {
		path := ts.MkAbs(file.Name)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		ts.Check(os.WriteFile(path, file.Data, 0o666))
	}
}

// verdicts FAILURE_MODE PASSES FAILS requires those counts of its grader, in the JSON that `evals run` has just printed.
func verdicts(ts *testscript.TestScript, _ bool, args []string) {
	var run struct {
		Graders []struct {
			ID   string `json:"id"`
			Pass int    `json:"pass"`
			Fail int    `json:"fail"`
		} `json:"graders"`
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &run))
	for _, grader := range run.Graders {
		if grader.ID == args[0]+"::grader" {
			if strconv.Itoa(grader.Pass) != args[1] || strconv.Itoa(grader.Fail) != args[2] {
				ts.Fatalf("%d passed and %d failed, want %s and %s", grader.Pass, grader.Fail, args[1], args[2])
			}
			return
		}
	}
	ts.Fatalf("the run has no grader of %s", args[0])
}
