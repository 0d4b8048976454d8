// Package run grades rows with a bundle's graders, compares the result with a baseline, and decides the gate.
package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/suite/bundle"
)

// Result is a run, and what is stored beside it.
type Result struct {
	Run      *results.Run
	Samples  *results.Samples
	Baseline *results.Baseline
}

// Store keeps the run in the bundle in dir, and removes the oldest ones. That can fail for a run that was stored.
func (r *Result) Store(dir string) (stored bool, err error) {
	if err := results.Save(dir, r.Run, r.Samples, r.Baseline); err != nil {
		return false, fmt.Errorf("the run was not stored: %w", err)
	}
	if err := results.Prune(dir, r.Run.Baseline); err != nil {
		return true, fmt.Errorf("old runs were not removed: %w", err)
	}
	return true, nil
}

// Grade streams the source through the graders. It writes nothing but the judge's cache.
// An error is a fault in the input; when ctx ends, the result says so and holds what was done.
func Grade(ctx context.Context, b *bundle.Bundle, options Options) (*Result, error) {
	if err := checkPolicy(b.Meta.Runtime.SeverityPolicy); err != nil {
		return nil, err
	}
	started := cmp.Or(options.Started, time.Now())
	run := &results.Run{
		Version: results.Version, ID: results.NewID(started), StartedAt: started.UTC(),
		Sources: options.Sources, Selection: options.Filter.String(), Graders: []*results.Grader{},
	}
	var tallies []*tally
	for _, g := range b.Graders {
		if summary := describe(b, g); options.Filter.admits(g, summary) {
			grader := Prepare(b, g, options.Tools)
			grader.remember(g, options.Verdicts)
			tallies = append(tallies, newTally(g, grader, summary, options.Baseline))
			run.Graders = append(run.Graders, summary)
		} else {
			run.LeftOut = append(run.LeftOut, results.LeftOut{ID: g.ID, Kind: g.Kind, Blocking: summary.Policy == results.Block})
		}
	}
	router := newRouter(b, tallies, options)
	if err := router.route(ctx, options.Source); err != nil {
		return nil, err
	}
	run.Rows = router.intake.counts()
	run.Judge, run.Usage, run.Stopped = options.Tools.Judging()
	if ctx.Err() != nil {
		run.Stopped = "the run was interrupted"
	}
	if run.Cases = options.Cases; run.Cases != nil {
		foldCases(tallies, run.Cases)
	}
	for _, t := range tallies {
		t.sumUp()
		t.trust(b, run.Judge, options.Tools.Calibrations)
	}
	if options.Baseline != nil {
		run.Baseline = cmp.Or(options.Baseline.RunID, "baseline")
		compare(tallies)
	}
	slices.SortStableFunc(run.Graders, worstFirst)
	if !options.AllowUngraded {
		run.Gaps = router.intake.gaps(run.Graders)
	}
	run.Gate = gate(run)
	baseline := baselineOf(tallies)
	if baseline.RunID, baseline.OfCases = run.ID, run.Cases != nil; run.Cases != nil {
		run.Cases.Unreached = unreached(run.Graders, options.HaveCases)
	}
	run.DurationMS = time.Since(started).Milliseconds()
	return &Result{run, collectSamples(tallies, router.perVerdict), baseline}, nil
}

// Checks runs the executable checks of those sites, or of all, on the bundle's datasets. It writes nothing.
func Checks(b *bundle.Bundle, siteIDs ...string) ([]*results.Grader, error) {
	filter := Filter{Sites: siteIDs, Kinds: []string{bundle.KindDeterministic}}
	result, err := Grade(context.Background(), b, Options{Source: rows.Datasets(b, siteIDs...), Filter: filter})
	if err != nil {
		return nil, err
	}
	return result.Run.Graders, nil
}

var statusOrder = []results.Status{
	results.StatusFailed, results.StatusError, results.StatusInvalid, results.StatusNotRun, results.StatusNoRows,
	results.StatusNotApplicable, results.StatusDisabled, results.StatusScored, results.StatusPassed,
}

func worstFirst(a, b *results.Grader) int {
	policies := []string{results.Block, results.Warn, results.Report}
	rate := func(g *results.Grader) float64 {
		if g.PassRate == nil {
			return 1
		}
		return g.PassRate.Value
	}
	steady := func(g *results.Grader) int {
		if g.Comparison != nil && g.Comparison.Change == results.Regressed {
			return 0
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(slices.Index(statusOrder, a.Status), slices.Index(statusOrder, b.Status)),
		cmp.Compare(slices.Index(policies, a.Policy), slices.Index(policies, b.Policy)),
		cmp.Compare(steady(a), steady(b)), cmp.Compare(rate(a), rate(b)), cmp.Compare(a.ID, b.ID),
	)
}
