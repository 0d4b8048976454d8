package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/base/words"
	"evals/pkg/grade/run"
	"evals/pkg/grade/target"
	"evals/pkg/suite/bundle"
)

const (
	mostRepeats = 100
	mostJobs    = 256
)

// targetFlags are the flags by which a user has the product run on its cases.
type targetFlags struct {
	flags   *pflag.FlagSet
	options target.Options
	plan    *target.Plan
}

func (t *targetFlags) declare(flags *pflag.FlagSet) {
	t.flags = flags
	flags.StringVar(&t.options.Command, "target", "", "run this shell `command` on each case, and grade its model calls; they cost what they always do")
	flags.StringSliceVar(&t.options.Cases, "case", nil, "with --target: only these cases; `ids` or names, which may hold *")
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
	o.Sites, o.Getenv, o.Warn = grade.Filter.Sites, env.Getenv, env.warn
	t.plan, err = target.NewPlan(b, *o)
	return err
}

// printPlan gives the result of a dry run, which cannot know what the product would ask of a judge.
func (t *targetFlags) printPlan(env *Env, asJSON bool) error {
	text := fmt.Sprintf("Dry run: the target would run %s, on %s.\nNothing was run.\n",
		words.Count(t.plan.Runs(), "time"), words.Count(len(t.plan.Chosen), "case"))
	return env.print(asJSON, map[string]any{"dry_run": true, "cases": len(t.plan.Chosen), "target_runs": t.plan.Runs()}, text)
}

// collect runs the cases, and makes their calls the rows to grade.
func (t *targetFlags) collect(ctx context.Context, env *Env, grade *run.Options) error {
	line := progressLine{env: env}
	defer line.clear()
	return t.plan.Run(ctx, grade, line.counter("Cases: %d of "+strconv.Itoa(t.plan.Runs())))
}
