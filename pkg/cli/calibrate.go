package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/grade/calibrate"
	"evals/pkg/grade/results"
	"evals/pkg/page/webpage"
	"evals/pkg/suite/bundle"
)

type calibrateOptions struct {
	dir    *string
	asJSON *bool
	tools  toolFlags
}

type calibrationReport struct {
	Graders  []*calibrate.Grader `json:"graders"`
	Problems finding.List        `json:"problems,omitempty"`
	Judge    string              `json:"judge,omitempty"`
	Usage    *results.Usage      `json:"usage,omitempty"`
	Stopped  string              `json:"stopped,omitempty"`
}

func calibrateCommand() *Command {
	return &Command{
		Name: "calibrate", Args: "LABELS", Summary: "Measure graders against people's labels",
		Help: `LABELS is JSON Lines or CSV with grader_id, sample_output and verdict (pass, fail, not_applicable or
unsure), and optionally input and row_id. "evals view --label" writes one. Positive means pass.

The result is stored in the bundle's calibration.json, from which "evals run" corrects a judge's
pass rate until the prompt or the model changes.

Exit 1: a grader is no better than chance. Exit 2: some lines are not labels; the rest are measured,
but nothing is stored. Exit 3: a grader gave no verdict on some labels.`,
		Example: "evals calibrate .tessary/labels.jsonl --judge claude",
		Setup: func(flags *pflag.FlagSet) Runner {
			o := &calibrateOptions{}
			o.tools.Declare(flags)
			o.asJSON, o.dir = JSONFlag(flags), EvalsDirFlag(flags)
			return o.run
		},
	}
}

func (o *calibrateOptions) run(env *Env, args []string) error {
	if len(args) != 1 {
		return Usagef("name one file of labels")
	}
	b, err := bundle.Load(*o.dir)
	if err != nil {
		return Fail(BadInput, err)
	}
	tools, err := o.tools.Tools(env, b)
	if err != nil {
		return err
	}
	labels, problems, err := results.ReadLabels(args[0])
	if err != nil {
		return Fail(BadInput, err)
	}
	labels, unknown := calibrate.Check(b, args[0], labels)
	r := &calibrationReport{Problems: append(problems, unknown...)}
	r.Problems.Sort()
	for _, problem := range r.Problems {
		fmt.Fprintln(env.Stderr, words.Line(problem.Error()))
	}
	if len(labels) == 0 {
		return Fail(BadInput, fmt.Errorf("%s holds no label for a grader of this bundle", args[0]))
	}
	gradeWithProgress(env, tools, func(ctx context.Context, progress func()) {
		r.Graders = calibrate.Measure(ctx, b, labels, tools, progress)
	})
	if o.tools.DryRun() {
		return printJudgePlan(env, tools, *o.asJSON)
	}
	r.Judge, r.Usage, r.Stopped = tools.Judging()
	stored := r.store(b)
	if *o.asJSON {
		err = env.PrintJSON(r)
	} else {
		_, err = io.WriteString(env.Stdout, r.text())
	}
	return r.exit(errors.Join(stored, err))
}

// store leaves an earlier calibration alone unless the new one is whole.
func (r *calibrationReport) store(b *bundle.Bundle) error {
	if len(r.Problems) > 0 {
		return nil
	}
	if stored, err := calibrate.Store(b.Dir, r.Graders); !stored {
		return err
	}
	return webpage.Refresh(b) // both pages show calibrations
}

func (r *calibrationReport) exit(err error) error {
	has := func(status string) bool {
		return slices.ContainsFunc(r.Graders, func(g *calibrate.Grader) bool { return g.Status == status })
	}
	switch {
	case err != nil:
		return err
	case len(r.Problems) > 0:
		return Fail(BadInput, fmt.Errorf("%s could not be used, so no calibration was stored", words.Count(len(r.Problems), "line")))
	case has(results.NoBetterThanChance):
		return Exit(FoundProblem)
	case has(results.Unmeasured):
		return Exit(CouldNotRun)
	}
	return nil
}
