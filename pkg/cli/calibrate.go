package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/grade/calibrate"
	"evals/pkg/grade/format"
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
	if o.tools.judge.DryRun {
		return printJudgePlan(env, tools, nil, *o.asJSON)
	}
	r.Judge, r.Usage, r.Stopped = tools.Judging()
	stored := r.store(b)
	return r.exit(errors.Join(stored, env.print(*o.asJSON, r, r.text())))
}

// store leaves an earlier calibration alone unless the new one is whole.
func (r *calibrationReport) store(b *bundle.Bundle) error {
	if len(r.Problems) > 0 {
		return nil
	}
	if stored, err := calibrate.Store(b.Dir, r.Graders); !stored || err != nil {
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

const disagreementsShown = 10

func (r *calibrationReport) text() string {
	var out strings.Builder
	for _, g := range r.Graders {
		fmt.Fprintf(&out, "%s: %s\n", words.Line(g.ID), calibrationStatus(g))
		if g.TPR != nil || g.TNR != nil {
			writeCalibrationFigures(&out, g)
		}
		if g.Examples+g.Unsure+g.NotApplicable > 0 {
			fmt.Fprintf(&out, "  Left out: %d among the grader's examples, %d unsure, %d not applicable\n", g.Examples, g.Unsure, g.NotApplicable)
		}
		for i, d := range g.Disagreements {
			if i == disagreementsShown {
				fmt.Fprintf(&out, "  %d more disagreements are in --json.\n", len(g.Disagreements)-i)
				break
			}
			fmt.Fprintf(&out, "  Line %d: labelled %s, graded %s\n    output: %s\n", d.Line, d.Label, d.Verdict, words.Line(d.Output))
			if d.Reason != "" {
				fmt.Fprintf(&out, "    why: %s\n", words.Line(d.Reason))
			}
		}
		out.WriteString("\n")
	}
	if r.Usage != nil {
		fmt.Fprintln(&out, format.Usage(r.Judge, r.Usage))
	}
	if r.Stopped != "" {
		fmt.Fprintln(&out, "Stopped early:", words.Line(r.Stopped))
	}
	return out.String()
}

func calibrationStatus(g *calibrate.Grader) string {
	switch g.Status {
	case results.Unmeasured:
		return fmt.Sprintf("not measured: no verdict on %s: %s", words.Count(g.Undecided, "label"), words.Line(g.Note))
	case results.NoBetterThanChance:
		return "no better than chance on these labels"
	case results.TooFewLabels:
		var needs []string
		if g.NeedPass > 0 {
			needs = append(needs, words.Count(g.NeedPass, "more pass label"))
		}
		if g.NeedFail > 0 {
			needs = append(needs, words.Count(g.NeedFail, "more fail label"))
		}
		return "too few labels: needs " + strings.Join(needs, " and ")
	}
	return "calibrated"
}

func writeCalibrationFigures(out *strings.Builder, g *calibrate.Grader) {
	kappa, c := "unknown", g.Confusion
	if g.Kappa != nil {
		kappa = fmt.Sprintf("%.2f", *g.Kappa)
	}
	fmt.Fprintf(out, "  TPR %s   TNR %s   kappa %s\n", format.Rate(g.TPRInterval), format.Rate(g.TNRInterval), kappa)
	if g.Weighted {
		out.WriteString("  TPR and TNR are weighted, because the labelled rows were drawn by verdict.\n")
	}
	fmt.Fprintf(out, "%29s %12s\n  labelled pass %13d %12d\n  labelled fail %13d %12d\n",
		"graded pass", "graded fail", c.TruePass, c.FalseFail, c.FalsePass, c.TrueFail)
}
