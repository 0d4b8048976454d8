package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/grade/run"
	"evals/pkg/grade/target"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
	"evals/pkg/trace/recorder"
)

const (
	mostRepeats = 100
	mostJobs    = 256
)

// targetFlags are the flags by which a user has the product run on its cases.
type targetFlags struct {
	flags    *pflag.FlagSet
	options  target.Options
	patterns []string
	chosen   []*cases.Case
	// owners has the sites and chains with cases, chosen or not.
	owners map[string]bool
}

func (t *targetFlags) declare(flags *pflag.FlagSet) {
	t.flags = flags
	flags.StringVar(&t.options.Command, "target", "", "run this shell `command` on each case, and grade its model calls; they cost what they always do")
	flags.StringSliceVar(&t.patterns, "case", nil, "with --target: only these cases; `ids` or names, which may hold *")
	flags.IntVar(&t.options.Repeat, "repeat", 1, "with --target: run each case `N` times, and name the flaky ones")
	flags.IntVar(&t.options.Jobs, "jobs", 4, "with --target: run `N` cases at once")
	flags.DurationVar(&t.options.Timeout, "case-timeout", 2*time.Minute, "with --target: how long one run of a case may take")
}

func (t *targetFlags) given() bool { return t.flags.Changed("target") }

// prepare finds every mistake that can be found before money is spent.
func (t *targetFlags) prepare(env *Env, b *bundle.Bundle, files []string, grade run.Options) (err error) {
	o := &t.options
	switch {
	case !t.given() && slices.ContainsFunc([]string{"case", "repeat", "jobs", "case-timeout"}, t.flags.Changed):
		return errors.New("--case, --repeat, --jobs and --case-timeout need --target")
	case !t.given():
		return nil
	case strings.TrimSpace(o.Command) == "":
		return errors.New("--target is empty; give the command that starts your driver")
	case len(files) > 0:
		return fmt.Errorf("--target takes no files, but got %q; quote the whole command, as in --target 'python3 driver.py'", files[0])
	case grade.Sample > 0:
		return errors.New("--sample does not go with --target; choose cases with --case or --site")
	case o.Repeat < 1 || o.Repeat > mostRepeats || o.Jobs < 1 || o.Jobs > mostJobs || o.Timeout <= 0:
		return fmt.Errorf("--repeat takes 1 to %d, --jobs 1 to %d, and --case-timeout a time above zero", mostRepeats, mostJobs)
	case grade.Baseline != nil && !grade.Baseline.OfCases:
		return errors.New("that baseline is of other rows than cases; save one from a run with --target")
	}
	if err := t.choose(env, b, grade.Filter.Sites); err != nil {
		return err
	}
	var hidden []recorder.Hidden
	o.Getenv = env.Getenv
	o.Upstreams, hidden, err = recorder.Upstreams(env.Getenv, recorder.Product())
	for _, h := range hidden {
		fmt.Fprintf(env.Stderr, "warning: %s is set only in %q, so calls to it are not captured; export it\n", h.Variable, h.File)
	}
	return err
}

func (t *targetFlags) choose(env *Env, b *bundle.Bundle, sites []string) error {
	set, err := cases.Open(b)
	if err != nil {
		return err
	}
	for _, warning := range set.Warnings {
		fmt.Fprintln(env.Stderr, "warning:", words.Line(warning.Error()))
	}
	for _, pattern := range t.patterns {
		if !slices.ContainsFunc(set.Cases, func(c *cases.Case) bool { return run.Matches([]string{pattern}, c.ID(), c.Name) }) {
			return fmt.Errorf("--case %q matches no case's id or name; see evals cases list", pattern)
		}
	}
	t.owners = map[string]bool{}
	for _, c := range set.Cases {
		t.owners[c.Owner] = true
	}
	t.chosen = slices.DeleteFunc(set.Cases, func(c *cases.Case) bool {
		return !run.Matches(sites, c.Owner) || !run.Matches(t.patterns, c.ID(), c.Name)
	})
	if len(t.chosen) == 0 {
		return errors.New("there are no cases to run; /evals:write-cases writes some")
	}
	return nil
}

func (t *targetFlags) runs() int { return len(t.chosen) * t.options.Repeat }

// printPlan gives the result of a dry run, which cannot know what the product would ask of a judge.
func (t *targetFlags) printPlan(env *Env, asJSON bool) error {
	if asJSON {
		return env.PrintJSON(map[string]any{"dry_run": true, "cases": len(t.chosen), "target_runs": t.runs()})
	}
	_, err := fmt.Fprintf(env.Stdout, "Dry run: the target would run %s, on %s.\nNothing was run.\n",
		words.Count(t.runs(), "time"), words.Count(len(t.chosen), "case"))
	return err
}

// collect runs the cases, and makes their calls the rows to grade.
func (t *targetFlags) collect(ctx context.Context, env *Env, b *bundle.Bundle, grade *run.Options) error {
	var done atomic.Int64
	t.options.Progress = func() {
		if env.Terminal {
			fmt.Fprintf(env.Stderr, "\rCases: %d of %d", done.Add(1), t.runs())
		}
	}
	attempts, err := target.Run(ctx, t.chosen, t.options)
	if err != nil {
		return err
	}
	if done.Load() > 0 {
		clearProgress(env)
	}
	grade.Source, grade.Cases = target.Rows(b, attempts)
	grade.Cases.Command = target.ShownCommand(t.options.Command, os.Environ())
	if grade.Cases.Recording, err = keepCalls(b.Dir, env.Now(), attempts); err != nil {
		fmt.Fprintf(env.Stderr, "warning: the calls were not stored: %v\n", err)
	}
	return nil
}

// unreached names the sites and chains whose graders got no rows for want of cases.
func (t *targetFlags) unreached(graders []*results.Grader) (ids []string) {
	for _, g := range graders {
		if g.Status == results.StatusNoRows && !t.owners[g.Owner] {
			ids = append(ids, g.Owner)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// keepCalls stores calls that were paid for, so that they can be read or graded again.
func keepCalls(dir string, now time.Time, attempts []*target.Attempt) (path string, err error) {
	file, err := recorder.CreateIn(dir, now)
	if err != nil {
		return "", err
	}
	for _, attempt := range attempts {
		for _, c := range attempt.Calls {
			file.Write(c)
		}
	}
	if calls, _, err := file.Close(); err != nil || calls == 0 {
		return "", err
	}
	return file.Path, nil
}
