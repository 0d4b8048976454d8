package results

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/stats"
	"evals/pkg/suite/bundle"
)

// CalibrationFile is where a bundle keeps its calibrations. It is committed, and holds no row text.
const CalibrationFile = "calibration.json"

// How far a grader has been measured.
const (
	Calibrated         = "calibrated"
	TooFewLabels       = "too_few_labels"
	NoBetterThanChance = "no_better_than_chance"
	// ModelLabelled figures come from readers' notes, which the grader was written from. They correct no rate.
	ModelLabelled = "model_labelled"
	Stale         = "stale"
	Unmeasured    = "unmeasured"
)

// Calibration is one grader measured against people's labels. "Positive" is pass.
type Calibration struct {
	ID string `json:"id"`
	// Judge is the value of --judge, or "" for a grader that needs none.
	Judge string `json:"judge,omitempty"`
	// Digest is prompt.Digest of the grader when it was measured. With another, the calibration is stale.
	Digest     string    `json:"digest"`
	MeasuredAt time.Time `json:"measured_at"`
	// Status is Calibrated, TooFewLabels, NoBetterThanChance or ModelLabelled.
	Status string `json:"status"`
	// A nil figure has no labels behind it.
	TPR         *float64        `json:"tpr"`
	TNR         *float64        `json:"tnr"`
	TPRInterval *stats.Estimate `json:"tpr_interval,omitempty"`
	TNRInterval *stats.Estimate `json:"tnr_interval,omitempty"`
	Kappa       *float64        `json:"kappa"`
	Confusion   stats.Confusion `json:"confusion"`
	// Weighted says that the labels were drawn by verdict, and that TPR and TNR undo that.
	Weighted bool `json:"weighted,omitzero"`
	// The numbers of labels behind TPR and TNR; effective ones when Weighted.
	PassLabels float64 `json:"pass_labels"`
	FailLabels float64 `json:"fail_labels"`
	// NeedPass and NeedFail are the labels of each kind that are still missing.
	NeedPass int `json:"need_pass"`
	NeedFail int `json:"need_fail"`
	// Taught has digests of the labelled rows that the grader was revised from. They never count in its figures again.
	Taught []string `json:"taught,omitempty"`
}

// Shares gives the two rates with the labels behind them.
func (c *Calibration) Shares() (tnr, tpr stats.Share) {
	if c.TNR != nil {
		tnr = stats.Share{Value: *c.TNR, N: c.FailLabels}
	}
	if c.TPR != nil {
		tpr = stats.Share{Value: *c.TPR, N: c.PassLabels}
	}
	return tnr, tpr
}

type calibrations struct {
	Version int           `json:"version"`
	Graders []Calibration `json:"graders"`
}

// LoadCalibrations returns a bundle's calibrations: at most one for each grader and judge.
func LoadCalibrations(dir string) ([]Calibration, error) {
	stored, err := loadIn[calibrations](dir, CalibrationFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return stored.Graders, nil
}

// PutCalibrations stores them, in place of earlier ones of the same grader and judge.
func PutCalibrations(tx *bundle.Tx, measured []Calibration) error {
	earlier, err := LoadCalibrations(tx.Dir)
	if err != nil {
		return err
	}
	order := func(a, b Calibration) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Judge, b.Judge)) }
	all := slices.Concat(measured, earlier)
	slices.SortStableFunc(all, order)
	all = slices.CompactFunc(all, func(a, b Calibration) bool { return order(a, b) == 0 })
	data, err := encode(calibrations{Version, all}, jsontext.WithIndent("  "))
	tx.Write(CalibrationFile, data)
	return err
}

// Counted is the number of labels in the figures.
func (c *Calibration) Counted() int {
	return c.Confusion.TruePass + c.Confusion.FalseFail + c.Confusion.FalsePass + c.Confusion.TrueFail
}
