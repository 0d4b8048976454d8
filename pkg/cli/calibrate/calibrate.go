// Package calibrate is the command that measures graders against people's labels.
package calibrate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/cli"
	runcmd "evals/pkg/cli/run"
	"evals/pkg/grade/calibrate"
	"evals/pkg/grade/results"
	"evals/pkg/page/viewer"
	"evals/pkg/suite/bundle"
)

type options struct {
	dir    *string
	asJSON *bool
	tools  runcmd.ToolFlags
}

type report struct {
	Graders  []*calibrate.Grader `json:"graders"`
	Problems finding.List        `json:"problems,omitempty"`
	Judge    string              `json:"judge,omitempty"`
	Usage    *results.Usage      `json:"usage,omitempty"`
	Stopped  string              `json:"stopped,omitempty"`
}

// Command returns "evals calibrate".
func Command() *cli.Command {
	return &cli.Command{
		Name: "calibrate", Args: "LABELS", Summary: "Measure graders against people's labels",
		Help: `LABELS is JSON Lines or CSV with grader_id, sample_output and verdict (pass, fail, not_applicable or
unsure), and optionally input and row_id. "evals view --label" writes one. Positive means pass.

The result is stored in the bundle's calibration.json, from which "evals run" corrects a judge's
pass rate until the prompt or the model changes.

Exit 1: a grader is no better than chance. Exit 2: some lines are not labels; the rest are measured,
but nothing is stored. Exit 3: a grader gave no verdict on some labels.`,
		Example: "evals calibrate .tessary/labels.jsonl --judge claude",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			o := &options{}
			o.tools.Declare(flags)
			o.asJSON, o.dir = cli.JSONFlag(flags), cli.EvalsDirFlag(flags)
			return o.run
		},
	}
}

func (o *options) run(env *cli.Env, args []string) error {
	if len(args) != 1 {
		return cli.Usagef("name one file of labels")
	}
	b, err := bundle.Load(*o.dir)
	if err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	tools, err := o.tools.Tools(env, b)
	if err != nil {
		return err
	}
	labels, problems, err := results.ReadLabels(args[0])
	if err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	labels, unknown := calibrate.Check(b, args[0], labels)
	r := &report{Problems: append(problems, unknown...)}
	r.Problems.Sort()
	for _, problem := range r.Problems {
		fmt.Fprintln(env.Stderr, words.Line(problem.Error()))
	}
	if len(labels) == 0 {
		return cli.Fail(cli.BadInput, fmt.Errorf("%s holds no label for a grader of this bundle", args[0]))
	}
	runcmd.Work(env, tools, func(ctx context.Context, progress func()) {
		r.Graders = calibrate.Measure(ctx, b, labels, tools, progress)
	})
	if o.tools.DryRun() {
		return runcmd.PrintPlan(env, tools, *o.asJSON)
	}
	r.Judge, r.Usage, r.Stopped = tools.Judging()
	stored := r.store(b, env.Now())
	if *o.asJSON {
		err = env.PrintJSON(r)
	} else {
		_, err = io.WriteString(env.Stdout, r.text())
	}
	return r.exit(errors.Join(stored, err))
}

// store leaves an earlier calibration alone unless the new one is whole.
func (r *report) store(b *bundle.Bundle, now time.Time) error {
	var measured []results.Calibration
	for _, g := range r.Graders {
		if g.MeasuredAt = now.UTC().Truncate(time.Second); g.Status != results.Unmeasured {
			measured = append(measured, g.Calibration)
		}
	}
	if len(measured) == 0 || len(r.Problems) > 0 {
		return nil
	}
	if err := results.SaveCalibrations(b.Dir, measured); err != nil {
		return err
	}
	// Both pages show calibrations.
	if err := viewer.WriteResults(b.Dir, b); err != nil && !errors.Is(err, viewer.ErrNoRuns) {
		return err
	}
	return bundle.Update(b.Dir, func(tx *bundle.Tx) error {
		if !tx.Exists(bundle.PageFile) {
			return nil
		}
		return viewer.Write(tx, b)
	})
}

func (r *report) exit(err error) error {
	has := func(status string) bool {
		return slices.ContainsFunc(r.Graders, func(g *calibrate.Grader) bool { return g.Status == status })
	}
	switch {
	case err != nil:
		return err
	case len(r.Problems) > 0:
		return cli.Fail(cli.BadInput, fmt.Errorf("%s could not be used, so no calibration was stored", words.Count(len(r.Problems), "line")))
	case has(results.NoBetterThanChance):
		return cli.Exit(cli.FoundProblem)
	case has(results.Unmeasured):
		return cli.Exit(cli.CouldNotRun)
	}
	return nil
}
