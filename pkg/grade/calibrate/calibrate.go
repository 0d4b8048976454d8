// Package calibrate measures graders against people's labels.
package calibrate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"evals/pkg/base/stats"
	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/grade/run"
	"evals/pkg/suite/bundle"
)

// MinLabels of each kind are needed. With 20, even a faultless judge is only known to be right 84% of the time.
const MinLabels = 20

// Grader is one grader's calibration, with what is reported but not stored.
type Grader struct {
	results.Calibration
	// Labels counts them all. Those that are examples, unsure or not applicable are not in the figures.
	Labels        int `json:"labels"`
	Examples      int `json:"examples"`
	Unsure        int `json:"unsure"`
	NotApplicable int `json:"not_applicable"`
	// Undecided labels got no verdict from the grader, and Note says why.
	Undecided     int                    `json:"undecided"`
	Note          string                 `json:"note,omitempty"`
	Disagreements []results.Disagreement `json:"disagreements"`
}

// decided is a label with the grader's outcome.
type decided struct {
	results.Label
	outcome bundle.Outcome
}

// Measure runs each grader on its labelled outputs. The labels must have passed Check.
func Measure(ctx context.Context, b *bundle.Bundle, labels []results.Label, tools run.Tools, progress func()) []*Grader {
	byGrader := map[string][]*decided{}
	for _, label := range latest(labels) {
		byGrader[label.GraderID] = append(byGrader[label.GraderID], &decided{Label: label})
	}
	var group errgroup.Group
	group.SetLimit(tools.Workers())
	graders, now := []*Grader{}, time.Now().UTC().Truncate(time.Second)
	for _, id := range slices.Sorted(maps.Keys(byGrader)) {
		source := b.Grader(id)
		grader := run.Prepare(b, source, tools)
		g := &Grader{Calibration: results.Calibration{ID: id, Digest: prompt.Digest(b, source), MeasuredAt: now}, Labels: len(byGrader[id]), Disagreements: []results.Disagreement{}}
		if grader.DecidedBy == results.ByJudge && tools.Judge != nil {
			g.Judge = tools.Judge.Name
		}
		graders = append(graders, g)
		byGrader[id] = slices.DeleteFunc(byGrader[id], func(d *decided) bool { return g.leavesOut(source, &d.Label) })
		for _, d := range byGrader[id] {
			group.Go(func() error {
				d.outcome = grader.Decide(ctx, run.NewSubject(rowOf(&d.Label)))
				progress()
				return nil
			})
		}
	}
	_ = group.Wait() // no task returns an error
	for _, g := range graders {
		g.sumUp(byGrader[g.ID])
	}
	return graders
}

// Store saves the calibrations of the graders that could be measured, and says whether there were any.
func Store(dir string, graders []*Grader) (stored bool, err error) {
	var measured []results.Calibration
	var disagreements []results.Disagreements
	for _, g := range graders {
		if g.Status != results.Unmeasured {
			measured = append(measured, g.Calibration)
			disagreements = append(disagreements, results.Disagreements{Of: g.Calibration, Rows: g.Disagreements})
		}
	}
	if len(measured) == 0 {
		return false, nil
	}
	if err := results.SaveCalibrations(dir, measured); err != nil {
		return false, err
	}
	return true, results.SaveDisagreements(dir, disagreements)
}

func (g *Grader) leavesOut(source *bundle.Grader, label *results.Label) bool {
	switch {
	case label.Verdict == bundle.Unsure:
		g.Unsure++
	case isExample(source, rowOf(label)):
		g.Examples++
	default:
		return false
	}
	return true
}

func (g *Grader) sumUp(all []*decided) {
	var tpr, tnr stats.Tally
	weight := weights(all)
	g.Weighted = weight != nil
	for _, d := range all {
		got := d.outcome.Verdict
		if got == bundle.Errored || got == bundle.NotRun {
			g.Undecided, g.Note = g.Undecided+1, cmp.Or(g.Note, d.outcome.Reason)
			continue
		}
		if got != d.Verdict {
			example := run.Example(rowOf(&d.Label), d.outcome)
			row, _ := rowOf(&d.Label).Redacted()
			row.ID = example.RowID
			g.Disagreements = append(g.Disagreements, results.Disagreement{Line: d.Line, Label: d.Verdict, Example: *example, Row: &row})
		}
		// A run's pass rate leaves these rows out, so the figures that correct it must too.
		if got == bundle.NotApplicable || d.Verdict == bundle.NotApplicable {
			g.NotApplicable++
			continue
		}
		rate := &tnr
		if d.Verdict == bundle.Pass {
			rate = &tpr
		}
		rate.Add(got == d.Verdict, cmp.Or(weight[stratumOf(&d.Label)], 1))
		g.Confusion.Add(d.Verdict == bundle.Pass, got == bundle.Pass)
	}
	g.conclude(tnr.Share(), tpr.Share())
}

func (g *Grader) conclude(tnr, tpr stats.Share) {
	c := g.Confusion
	g.PassLabels, g.FailLabels, g.Kappa = tpr.N, tnr.N, c.Kappa()
	if g.TPRInterval = tpr.Wilson(); g.TPRInterval != nil {
		g.TPR = &tpr.Value
	}
	if g.TNRInterval = tnr.Wilson(); g.TNRInterval != nil {
		g.TNR = &tnr.Value
	}
	g.NeedPass, g.NeedFail = max(MinLabels-c.TruePass-c.FalseFail, 0), max(MinLabels-c.TrueFail-c.FalsePass, 0)
	switch {
	case g.Undecided > 0: // the rows that a grader cannot decide are rarely the easy ones
		g.Status = results.Unmeasured
	case g.NeedPass > 0 || g.NeedFail > 0:
		g.Status = results.TooFewLabels
	case !stats.BeatsChance(tnr, tpr):
		g.Status = results.NoBetterThanChance
	default:
		g.Status = results.Calibrated
	}
}

// stratum is the rows of one run that had one verdict.
type stratum struct {
	verdict bundle.Verdict
	rows    int
}

func stratumOf(label *results.Label) stratum { return stratum{label.SampledVerdict, label.SampledFrom} }

// weights says how many rows each label stands for. A queue that is half failures shows far more of the
// judge's false alarms than real traffic does; unweighted, TPR would come out too low and TNR too high.
// It is nil when no label was drawn by verdict. A label from elsewhere stands for itself.
func weights(all []*decided) map[stratum]float64 {
	labelled := map[stratum]float64{}
	for _, d := range all {
		if d.SampledVerdict != "" && d.SampledFrom > 0 {
			labelled[stratumOf(&d.Label)]++
		}
	}
	if len(labelled) == 0 {
		return nil
	}
	for s, labels := range labelled {
		labelled[s] = max(float64(s.rows)/labels, 1)
	}
	return labelled
}
