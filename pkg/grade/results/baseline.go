package results

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// LatestRun names the newest stored run that can serve as a baseline.
const LatestRun = "last"

// Baseline is a run reduced to verdicts. It holds no text of any row, not even its id, so it can be committed.
type Baseline struct {
	Version int    `json:"version"`
	RunID   string `json:"run_id"`
	// OfCases says that each row is a case.
	OfCases bool `json:"of_cases,omitzero"`
	// Rows maps each series of rows to their keys, KeyBytes each. A key is a digest of the row's id or input.
	Rows    map[string][]byte            `json:"rows"`
	Graders map[string]*BaselineVerdicts `json:"graders"`
}

// KeyBytes is the length of one row's key in a Baseline.
const KeyBytes = 8

// BaselineVerdicts is what one grader made of one series of rows.
type BaselineVerdicts struct {
	Series string `json:"series"`
	// Verdicts has one letter for each row of the series. See Letter.
	Verdicts string `json:"verdicts"`
	// Runs is set for repeated cases. For each row it has a letter for each run that got a verdict of its own.
	Runs []string `json:"runs,omitempty"`
	Mean *float64 `json:"mean,omitempty"`
}

// LoadBaseline reads the baseline that name stands for: a file, a run's folder, a run's id, or LatestRun.
func LoadBaseline(dir, name string) (*Baseline, error) {
	baseline, err := findBaseline(dir, name)
	if err != nil {
		return nil, err
	}
	if baseline.Graders == nil {
		return nil, fmt.Errorf("%s is not a baseline; write one with --save-baseline", name)
	}
	for id, grader := range baseline.Graders {
		if grader == nil || len(grader.Verdicts)*KeyBytes != len(baseline.Rows[grader.Series]) ||
			grader.Runs != nil && len(grader.Runs) != len(grader.Verdicts) {
			return nil, fmt.Errorf("%s is damaged: the verdicts of %s do not line up with its rows", name, id)
		}
	}
	return baseline, nil
}

func findBaseline(dir, name string) (*Baseline, error) {
	ids, err := runIDs(dir)
	switch {
	case err != nil:
		return nil, err
	case name == LatestRun:
		return latestBaseline(dir, ids)
	case slices.Contains(ids, name):
		return loadPart[Baseline](dir, name, baselineFile)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, baselineFile)
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("no baseline at %s: give a file from --save-baseline, the id of a stored run, or %q", name, LatestRun)
	} else if err != nil {
		return nil, err
	}
	// What --json printed stands for the run that it sums up.
	if summary, err := decode[Run](name, data); err == nil && summary.ID != "" {
		if !slices.Contains(ids, summary.ID) {
			return nil, fmt.Errorf("%s is the summary of a run that is not stored in %s; write a baseline with --save-baseline", name, dir)
		}
		return loadPart[Baseline](dir, summary.ID, baselineFile)
	}
	return decode[Baseline](name, data)
}

// UnfitForBaseline says why a later run should not be held to this one. It is empty if nothing is amiss.
func (r *Run) UnfitForBaseline() string {
	switch {
	case r.Stopped != "":
		return "the run stopped early"
	case r.Cases != nil && len(r.Cases.Errors) > 0:
		return "some cases ended in an error"
	case len(r.Gaps) > 0:
		return "some rows went ungraded"
	case !slices.ContainsFunc(r.Graders, func(g *Grader) bool { return g.Decided() > 0 }):
		return "nothing was graded"
	}
	return ""
}

// latestBaseline passes over a run that did not hold up against its own baseline, or else a second try would always pass.
func latestBaseline(dir string, ids []string) (*Baseline, error) {
	for _, id := range slices.Backward(ids) {
		run, err := loadPart[Run](dir, id, runFile)
		if err != nil {
			return nil, err
		}
		if run.UnfitForBaseline() == "" && (run.Baseline == "" || run.Gate.ExitCode == 0) {
			return loadPart[Baseline](dir, id, baselineFile)
		}
	}
	return nil, fmt.Errorf("%s has no stored run to compare with", dir)
}

// IsBaselineFile reports whether the file is one that Encode gave.
func IsBaselineFile(file string) bool {
	data, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	baseline, err := decode[Baseline](file, data)
	return err == nil && baseline.Graders != nil
}

// Encode gives the baseline as a file to commit.
func (b *Baseline) Encode() ([]byte, error) { return encode(b, jsontext.WithIndent("  ")) }
