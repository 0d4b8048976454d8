package webpage

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/stats"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// ResultsFile is the results page, relative to the bundle. Git ignores it, as it holds rows.
const ResultsFile = bundle.RunsDir + "/" + bundle.PageFile

// trendRuns is how many runs the plots go back.
const trendRuns = 30

// ErrNoRuns says that there are no results to show.
var ErrNoRuns = errors.New("nothing has been graded yet; run 'evals run' first")

type resultsData struct {
	Product string           `json:"product"`
	Run     *results.Run     `json:"run"`
	Samples *results.Samples `json:"samples"`
	History []pastRun        `json:"history"`
	// Titles has the names of sites and chains, and Definitions what each grader with rows looks for.
	Titles       map[string]string     `json:"titles"`
	Definitions  map[string]definition `json:"definitions"`
	Calibrations []results.Calibration `json:"calibrations"`
	Labels       []jsontext.Value      `json:"labels"`
	LabelsFile   string                `json:"labels_file"`
	EvalsDir     string                `json:"evals_dir"`
	// Store keeps this bundle's labels apart from another's in the browser.
	Store string `json:"store"`
}

type definition struct {
	Description string            `json:"description"`
	Consequence string            `json:"consequence,omitempty"`
	LikelyWhen  string            `json:"likely_when,omitempty"`
	AppliesWhen string            `json:"applies_when,omitempty"`
	Levels      map[string]string `json:"levels,omitempty"`
}

// pastRun is what the plots need of a run.
type pastRun struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at"`
	Gate      string    `json:"gate"`
	Rows      int       `json:"rows"`
	Failing   int       `json:"failing"`
	// Figures has each grader's pass rate, or its mean score.
	Figures map[string]stats.Estimate `json:"figures"`
}

// WriteResults writes the results page from the runs stored in the bundle in dir.
func WriteResults(dir string, b *bundle.Bundle) error {
	return bundle.Update(dir, func(tx *bundle.Tx) error {
		page, err := RenderResults(tx.Reader, b, "")
		tx.Write(ResultsFile, page)
		return err
	})
}

// RenderResults gives the results page of the latest run. It sends labels to saveURL, if there is one.
func RenderResults(r *bundle.Reader, b *bundle.Bundle, saveURL string) ([]byte, error) {
	runs, err := results.List(r.Dir, trendRuns)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, ErrNoRuns
	}
	absolute, err := filepath.Abs(r.Dir)
	if err != nil {
		return nil, err
	}
	data := resultsData{
		Product: b.Meta.ProductHint, Run: runs[len(runs)-1],
		LabelsFile: r.Path(results.LabelsFile), EvalsDir: r.Dir, Store: bundle.Hash([]byte(absolute))[:16],
	}
	for _, run := range runs {
		data.History = append(data.History, summarise(run))
	}
	if data.Samples, err = results.LoadSamples(r.Dir, data.Run.ID); err != nil {
		return nil, err
	}
	data.Titles, data.Definitions = wording(b, data.Samples)
	if data.Calibrations, err = calibrationsOf(r.Dir, b); err != nil {
		return nil, err
	}
	if data.Labels, err = results.StoredLabels(r); err != nil {
		return nil, err
	}
	encoded, err := marshal(data)
	if err != nil {
		return nil, err
	}
	return fill(Options{}, encoded, saveURL)
}

func wording(b *bundle.Bundle, samples *results.Samples) (titles map[string]string, definitions map[string]definition) {
	titles, definitions = map[string]string{}, map[string]definition{}
	for _, site := range b.Sites {
		titles[site.ID] = site.UseCase
	}
	for _, chain := range b.Chains {
		titles[chain.ID] = chain.Name
	}
	for id := range samples.Graders {
		if g := b.Grader(id); g != nil {
			failure := cmp.Or(b.FailureMode(g.FailureModeID), &bundle.FailureMode{})
			dimension := cmp.Or(b.Dimension(g.QualityDimensionID), &bundle.Dimension{})
			definitions[g.ID] = definition{cmp.Or(failure.Description, dimension.Description), failure.Consequence, failure.LikelyWhen, g.AppliesWhen, g.RubricLevels}
		}
	}
	return titles, definitions
}

func summarise(run *results.Run) pastRun {
	past := pastRun{ID: run.ID, StartedAt: run.StartedAt, Gate: run.Gate.Status, Rows: run.Rows.Matched, Figures: map[string]stats.Estimate{}}
	for _, grader := range run.Graders {
		if grader.Status == results.StatusFailed {
			past.Failing++
		}
		if grader.PassRate != nil {
			past.Figures[grader.ID] = *grader.PassRate
		} else if scores := grader.Scores; scores != nil {
			past.Figures[grader.ID] = stats.Estimate{Value: scores.Mean, Low: scores.Mean, High: scores.Mean}
		}
	}
	return past
}
