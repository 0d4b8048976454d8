package results

import (
	"errors"
	"io/fs"
	"slices"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// disagreementsFile holds rows, so it lies where git does not look.
const disagreementsFile = bundle.CacheDir + "/disagreements.json"

// Disagreement is a row on which the grader and the person differ.
type Disagreement struct {
	Line  int            `json:"line"`
	Label bundle.Verdict `json:"label"`
	Example
	// Row is the whole call, redacted.
	Row *llm.Row `json:"row,omitempty"`
}

// Disagreements are those behind one calibration.
type Disagreements struct {
	Of   Calibration    `json:"of"`
	Rows []Disagreement `json:"rows"`
}

type storedDisagreements struct {
	Version int             `json:"version"`
	Graders []Disagreements `json:"graders"`
}

// LoadDisagreements returns those that this machine has kept, behind the calibrations that the bundle still has.
func LoadDisagreements(dir string) ([]Disagreements, error) {
	stored, err := loadIn[storedDisagreements](dir, disagreementsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	current, err := LoadCalibrations(dir)
	return slices.DeleteFunc(stored.Graders, func(d Disagreements) bool {
		return !slices.ContainsFunc(current, func(c Calibration) bool {
			return c.ID == d.Of.ID && c.Judge == d.Of.Judge && c.MeasuredAt.Equal(d.Of.MeasuredAt) && c.Confusion == d.Of.Confusion
		})
	}), err
}

// SaveDisagreements keeps them for the page, in place of earlier ones of the same grader and judge.
func SaveDisagreements(dir string, found []Disagreements) error {
	return bundle.Update(dir, func(tx *bundle.Tx) error {
		earlier, _ := LoadDisagreements(dir) // a damaged cache is replaced
		earlier = slices.DeleteFunc(earlier, func(old Disagreements) bool {
			return slices.ContainsFunc(found, func(d Disagreements) bool { return d.Of.ID == old.Of.ID && d.Of.Judge == old.Of.Judge })
		})
		data, err := encode(storedDisagreements{Version, append(earlier, found...)})
		tx.Write(disagreementsFile, data)
		return err
	})
}
