package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/grade/run"
)

// gradeWithProgress calls grade with a context that Ctrl-C ends, and a function that counts progress on a terminal.
func gradeWithProgress(env *Env, tools run.Tools, grade func(ctx context.Context, progress func())) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process
	var done, drawn atomic.Int64
	started := env.Now()
	grade(ctx, func() {
		if !env.Terminal {
			return
		}
		const redraw = 200 * time.Millisecond
		count, last, now := done.Add(1), drawn.Load(), int64(env.Now().Sub(started)/redraw)
		if now > last && drawn.CompareAndSwap(last, now) {
			fmt.Fprintf(env.Stderr, "\rGrading: %d verdicts", count)
		}
	})
	if drawn.Load() > 0 {
		clearProgress(env)
	}
	if tools.Judge != nil && tools.Judge.CacheError() != nil {
		fmt.Fprintf(env.Stderr, "warning: verdicts were not cached: %v\n", tools.Judge.CacheError())
	}
}

func clearProgress(env *Env) { fmt.Fprintf(env.Stderr, "\r%30s\r", "") }

// printJudgePlan gives the result of a dry run.
func printJudgePlan(env *Env, tools run.Tools, asJSON bool) error {
	usage := tools.Judge.Usage()
	if asJSON {
		return env.PrintJSON(struct {
			DryRun bool `json:"dry_run"`
			results.Usage
		}{true, usage})
	}
	cost := "Add --price INPUT,OUTPUT for the cost."
	if usage.CostUSD != nil {
		cost = fmt.Sprintf("That costs about $%.4f.", *usage.CostUSD)
	}
	_, err := fmt.Fprintf(env.Stdout, "Dry run: %s to make (%d more cached), about %d tokens in and %d out. %s\nNothing was sent.\n",
		words.Count(usage.Calls, "judge call"), usage.Cached, usage.InputTokens, usage.OutputTokens, cost)
	return err
}
