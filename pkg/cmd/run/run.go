// Package run is the command that grades rows and gives CI its exit code.
package run

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/bundle"
	"evals/pkg/cases"
	"evals/pkg/cli"
	"evals/pkg/results"
	"evals/pkg/rows"
	"evals/pkg/run"
	"evals/pkg/run/format"
	"evals/pkg/viewer"
)

type options struct {
	dir                           *string
	asJSON                        *bool
	tools                         ToolFlags
	target                        targetFlags
	grade                         run.Options
	baseline                      string
	saveBaseline, junit, markdown string
}

// Command returns "evals run".
func Command() *cli.Command {
	return &cli.Command{
		Name: "run", Args: "[FILE...]", Summary: "Grade rows or traces, and gate on the result",
		Help: `FILE holds plain rows (JSON Lines or CSV with call_site_id, input and output), or traces in any form
that ingest reads; - is standard input. Without one, the bundle's datasets are graded.
With --target, your command is run on each of the bundle's cases, and its model calls are graded.

Checks always run. Graders send nothing without --judge, and execute nothing without --allow-exec.

Exit 1: a blocking grader failed or, with --baseline, regressed. Exit 3: a blocking grader gave no
verdict on some rows, a case ended in an error, the run stopped early, or nothing was graded.`,
		Example: `evals run --kind deterministic
			evals run traces.jsonl --judge claude --sample 50
			evals run --target 'python3 evals_driver.py' --repeat 3
			evals run rows.csv --judge openai:gpt-5-mini --baseline .tessary/baseline.json --junit junit.xml`,
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			o := &options{}
			filter := &o.grade.Filter
			flags.StringSliceVar(&filter.Sites, "site", nil, "only the graders of these sites or chains; `ids` may hold *")
			flags.StringSliceVar(&filter.Graders, "grader", nil, "only these graders; `ids` or names, which may hold *")
			flags.StringSliceVar(&filter.Severities, "severity", nil, "only these `levels`: high, medium, low")
			flags.StringSliceVar(&filter.Kinds, "kind", nil, "only these `kinds`: deterministic, llm_judge, score, execution, agentic")
			flags.IntVar(&o.grade.Sample, "sample", 0, "grade at most `N` rows of each site and chain")
			flags.Uint64Var(&o.grade.Seed, "seed", 0, "the `number` that decides which rows --sample draws")
			o.target.declare(flags)
			o.tools.Declare(flags)
			flags.StringVar(&o.baseline, "baseline", "", "gate on regressions since this `run`: a saved baseline, a run's id, or \"last\"")
			flags.StringVar(&o.saveBaseline, "save-baseline", "", "write this run's verdicts, without any row's text, to this `file`")
			flags.StringVar(&o.junit, "junit", "", "write JUnit XML to this `file`")
			flags.StringVar(&o.markdown, "markdown", "", "write a summary for a pull request to this `file`")
			o.asJSON, o.dir = cli.JSONFlag(flags), cli.EvalsDirFlag(flags)
			return o.run
		},
	}
}

func (o *options) run(env *cli.Env, files []string) error {
	started := env.Now()
	b, err := bundle.Load(*o.dir)
	if err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	if err := o.prepare(env, b, files); err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	if o.target.given() && o.tools.DryRun() {
		return o.target.printPlan(env, *o.asJSON)
	}
	var result *run.Result
	Work(env, o.grade.Tools, func(ctx context.Context, progress func()) {
		o.grade.Progress = progress
		if o.target.given() {
			if err = o.target.collect(ctx, env, b, &o.grade); err != nil {
				return
			}
		}
		result, err = run.Grade(ctx, b, o.grade)
		err = cli.Fail(cli.BadInput, err)
	})
	if err != nil {
		return err
	}
	if o.tools.DryRun() {
		return PrintPlan(env, o.grade.Tools, *o.asJSON)
	}
	r := result.Run
	r.StartedAt, r.DurationMS = started.UTC(), env.Now().Sub(started).Milliseconds()
	r.ID = r.StartedAt.Format(results.IDTime) + strings.ToLower(rand.Text()[:4])
	result.Baseline.RunID = r.ID
	if r.Sources = files; r.Cases != nil {
		r.Sources = []string{filepath.Join(b.Dir, cases.Dir)}
	} else if len(files) == 0 {
		r.Sources = []string{filepath.Join(b.Dir, bundle.DatasetsDir)}
	}
	return o.report(env, b, result)
}

func (o *options) prepare(env *cli.Env, b *bundle.Bundle, files []string) (err error) {
	if o.grade.Sample < 0 {
		return errors.New("--sample must be above zero")
	}
	if err := errors.Join(o.grade.Filter.Check(b), o.checkOutputs(files)); err != nil {
		return err
	}
	if o.grade.Tools, err = o.tools.Tools(env, b); err != nil {
		return err
	}
	if o.grade.Tools.Judge != nil {
		if o.grade.Calibrations, err = results.LoadCalibrations(b.Dir); err != nil {
			return err
		}
	}
	source := rows.Files{Bundle: b, Paths: files, Stdin: env.Stdin}
	if sites := o.grade.Filter.Sites; len(sites) == 1 && b.Site(sites[0]) != nil {
		source.Site = sites[0]
	}
	if o.grade.Source = source.Items; len(files) == 0 {
		o.grade.Source = rows.Datasets(b)
	}
	if o.baseline != "" {
		if o.grade.Baseline, err = results.LoadBaseline(b.Dir, o.baseline); err != nil {
			return err
		}
	}
	return o.target.prepare(env, b, files, o.grade)
}

// checkOutputs catches "--junit rows.jsonl" and the like before the rows are lost.
func (o *options) checkOutputs(inputs []string) error {
	for _, output := range []string{o.saveBaseline, o.junit, o.markdown} {
		written, err := os.Stat(output)
		if err != nil || !written.Mode().IsRegular() {
			continue
		}
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
				return fmt.Errorf("%s is an input, and would be overwritten", output)
			}
		}
	}
	for flag, output := range map[string]string{"--junit": o.junit, "--markdown": o.markdown} {
		if extension := strings.ToLower(filepath.Ext(output)); extension == ".jsonl" || extension == ".csv" || extension == ".json" {
			return fmt.Errorf("%s takes the file to write, and %s looks like one to read", flag, output)
		}
	}
	if _, err := os.Stat(o.saveBaseline); err == nil {
		if _, err := results.LoadBaseline(*o.dir, o.saveBaseline); err != nil {
			return fmt.Errorf("--save-baseline replaces only a baseline; delete %s or name another file", o.saveBaseline)
		}
	}
	return nil
}

func (o *options) report(env *cli.Env, b *bundle.Bundle, result *run.Result) error {
	r := result.Run
	// The stored run is a convenience: a read-only checkout still gets its verdict.
	stored := results.Save(b.Dir, r, result.Samples, result.Baseline)
	if stored == nil {
		stored = viewer.WriteResults(b.Dir, b)
		if err := results.Prune(b.Dir, r.Baseline); err != nil {
			fmt.Fprintf(env.Stderr, "warning: old runs were not removed: %v\n", err)
		}
	}
	var printed error
	if *o.asJSON {
		printed = env.PrintJSON(r)
	} else if _, printed = io.WriteString(env.Stdout, format.Text(r)); stored == nil {
		fmt.Fprintf(env.Stdout, "Stored as run %s (the latest %d are kept). To read or label the rows: evals view\n", r.ID, results.RunsKept)
	}
	if stored != nil {
		fmt.Fprintf(env.Stderr, "warning: the run or its page was not stored: %v\n", stored)
	}
	err := errors.Join(printed,
		write(o.junit, func() ([]byte, error) { return []byte(format.JUnit(r)), nil }),
		write(o.markdown, func() ([]byte, error) { return []byte(format.Markdown(r)), nil }),
		write(o.saveBaseline, func() ([]byte, error) {
			if r.Stopped != "" || len(result.Baseline.Graders) == 0 {
				return nil, errors.New("no baseline was saved, because the run stopped early or had no rows")
			}
			if r.Cases != nil && len(r.Cases.Errors) > 0 {
				return nil, errors.New("no baseline was saved, because some cases ended in an error")
			}
			if gaps := format.BaselineGaps(r); gaps != "" {
				fmt.Fprintln(env.Stderr, "warning: the baseline lacks verdicts of", gaps)
			}
			return result.Baseline.Encode()
		}))
	switch {
	case r.Gate.ExitCode == 0:
		return err
	case err != nil:
		return cli.Fail(r.Gate.ExitCode, err)
	}
	return cli.Exit(r.Gate.ExitCode)
}

func write(file string, content func() ([]byte, error)) error {
	if file == "" {
		return nil
	}
	data, err := content()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
