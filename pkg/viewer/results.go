package viewer

import (
	"errors"

	"evals/pkg/bundle"
	"evals/pkg/results"
)

// ResultsFile is the results page, relative to the bundle.
const ResultsFile = bundle.RunsDir + "/" + bundle.PageFile

// trendRuns is how many runs the plots go back.
const trendRuns = 30

// ErrNoRuns says that there are no results to show.
var ErrNoRuns = errors.New("nothing has been graded yet; run 'evals run' first")

type resultsData struct {
	Product string           `json:"product"`
	Run     *results.Run     `json:"run"`
	Samples *results.Samples `json:"samples"`
}

// WriteResults writes the results page from the runs stored in the bundle in dir.
func WriteResults(dir string, b *bundle.Bundle) error {
	runs, err := results.List(dir, trendRuns)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		return ErrNoRuns
	}
	data := resultsData{Product: b.Meta.ProductHint, Run: runs[len(runs)-1]}
	if data.Samples, err = results.LoadSamples(dir, data.Run.ID); err != nil {
		return err
	}
	encoded, err := marshal(data)
	if err != nil {
		return err
	}
	page, err := fill(Options{}, encoded, "")
	if err != nil {
		return err
	}
	return bundle.Update(dir, func(tx *bundle.Tx) error {
		tx.Write(ResultsFile, page)
		return nil
	})
}
