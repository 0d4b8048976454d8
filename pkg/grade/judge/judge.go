// Package judge asks a model about one record at a time: through an API or Claude Code, at a pace that
// the service accepts, within a budget, and never twice. Whatever goes wrong is an error, not a verdict.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// Limits and defaults.
const (
	DefaultTimeout     = 2 * time.Minute
	MaxConcurrency     = 256
	defaultConcurrency = 8
	claudeConcurrency  = 4 // each call is a process of about 140 MB
	maxRecordBytes     = 2 << 20
)

// Config names a judge and says how to use it. Zero values fall back on the bundle's runtime settings.
type Config struct {
	// Name is the value of --judge.
	Name        string
	Concurrency int
	Timeout     time.Duration
	Price       *Price
	BudgetUSD   *float64
	// NoCache asks again even when a verdict is known.
	NoCache bool
	// DryRun counts what would be sent, and sends nothing.
	DryRun bool
	// Getenv supplies keys and addresses. A bundle never does.
	Getenv func(string) string
	// Backoff is the wait before a first retry. It doubles four times.
	Backoff time.Duration
}

// Judge is safe for use by many goroutines.
type Judge struct {
	// Name is provider:model.
	Name string
	// Concurrency is the most calls that it makes at once.
	Concurrency int

	config  Config
	backend backend
	pacer   *pacer
	meter   *meter
	cache   *cache
	flights singleflight.Group
}

// backend makes one attempt. A reply may carry usage even when the attempt failed.
type backend interface {
	ask(ctx context.Context, q *Question, record string) (reply, error)
	// settings is all that can change a verdict, apart from the model and the prompt.
	settings() string
	// ready reports what is missing for a first call.
	ready() error
}

type reply struct {
	text                      string
	inputTokens, outputTokens int
	costUSD                   *float64
}

// Errors for rows that were never put to the judge.
var (
	ErrStopped = errors.New("judging had stopped")
	ErrDryRun  = errors.New("dry run")
)

// New prepares a judge for the bundle's graders. It sends nothing.
func New(b *bundle.Bundle, config Config) (*Judge, error) {
	runtime := b.Meta.Runtime
	provider, model, _ := strings.Cut(config.Name, ":")
	if provider != "claude" || strings.HasPrefix(runtime.JudgeModel, "claude") {
		model = cmp.Or(model, runtime.JudgeModel)
	}
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.Backoff = cmp.Or(config.Backoff, 500*time.Millisecond)
	config.BudgetUSD = cmp.Or(config.BudgetUSD, runtime.BudgetUSDPerRun)
	j := &Judge{config: config, Concurrency: defaultConcurrency}
	switch provider {
	case "anthropic":
		j.backend = newAnthropic(model, config.Getenv)
	case "openai":
		j.backend = newOpenAI(model, *cmp.Or(runtime.JudgeTemperature, new(0.0)), config.Getenv)
	case "claude":
		model = cmp.Or(model, "sonnet")
		j.backend, j.Concurrency = &claudeCode{model, config.Getenv}, claudeConcurrency
	}
	if j.backend == nil || model == "" {
		return nil, fmt.Errorf("--judge takes anthropic:MODEL, openai:MODEL or claude[:MODEL], not %q", config.Name)
	}
	if config.BudgetUSD != nil && config.Price == nil && provider != "claude" && !config.DryRun {
		return nil, fmt.Errorf("a budget of $%g cannot be kept without prices: add --price INPUT,OUTPUT, in dollars per million tokens", *config.BudgetUSD)
	}
	j.Name = provider + ":" + model
	j.Concurrency = min(cmp.Or(config.Concurrency, max(runtime.MaxConcurrency, 0), j.Concurrency), MaxConcurrency)
	j.pacer = newPacer(j.Concurrency, config.Backoff)
	j.meter = &meter{price: config.Price, budget: config.BudgetUSD}
	j.cache = &cache{dir: b.Dir, fresh: config.NoCache, shelves: map[string]*shelf{}}
	return j, nil
}

// Question is one grader's prompt, ready to be asked of many records.
type Question struct {
	instructions string
	form         prompt.Form
	schema       string
	shelf        *shelf
}

// Question prepares the grader's prompt.
func (j *Judge) Question(b *bundle.Bundle, g *bundle.Grader) *Question {
	q := &Question{instructions: prompt.Instructions(b, g), form: prompt.FormOf(g)}
	q.schema = q.form.Schema()
	q.shelf = j.cache.shelf(j.Name, j.backend.settings(), q.instructions, q.schema)
	return q
}

// Ask returns the judgment of a record, which prompt.Record made from a redacted row.
func (j *Judge) Ask(ctx context.Context, q *Question, record string) (bundle.Outcome, error) {
	if len(record) > maxRecordBytes {
		return bundle.Outcome{}, fmt.Errorf("the row has %d bytes, and a judge is sent at most %d; rows are never cut", len(record), maxRecordBytes)
	}
	key, called := digest(record), false
	// Equal rows share one call, so that they cannot get different verdicts.
	judgment, err, _ := j.flights.Do(q.shelf.file+key, func() (any, error) {
		if known, ok := q.shelf.get(key); ok {
			return known, nil
		}
		called = true
		if j.config.DryRun {
			j.meter.plan(q, record)
			q.shelf.remember(key, bundle.Outcome{Verdict: bundle.NotRun})
			return bundle.Outcome{}, ErrDryRun
		}
		judgment, err := j.call(ctx, q, record)
		if err == nil {
			q.shelf.put(key, judgment)
		}
		return judgment, err
	})
	if !called && err == nil {
		j.meter.hit()
	}
	return judgment.(bundle.Outcome), err
}

func (j *Judge) call(ctx context.Context, q *Question, record string) (bundle.Outcome, error) {
	var answer reply
	err := j.pacer.retry(ctx, func(ctx context.Context) error {
		if err := j.backend.ready(); err != nil {
			return &failure{err: err, fatal: true, unsent: true}
		}
		settle, err := j.meter.reserve(q, record)
		if err != nil {
			return &failure{err: err, fatal: true, unsent: true}
		}
		timed, cancel := context.WithTimeout(ctx, j.config.Timeout)
		defer cancel()
		answer, err = j.backend.ask(timed, q, record)
		settle(answer)
		if err != nil && ctx.Err() == nil && timed.Err() != nil {
			return &failure{err: fmt.Errorf("the judge did not answer within %v", j.config.Timeout), retry: true, slow: true}
		}
		return err
	})
	if err != nil {
		return bundle.Outcome{}, err
	}
	return q.form.Read(answer.text, record)
}

// Usage is what has been sent so far or, in a dry run, an estimate of what would be.
func (j *Judge) Usage() results.Usage { return j.meter.usage() }

// Stopped returns the reason for which no more calls are made, such as a bad key or a spent budget.
func (j *Judge) Stopped() error { return j.pacer.stopped() }

// CacheError returns the first failure to store a verdict. It costs money later, but changes no result.
func (j *Judge) CacheError() error { return j.cache.failure() }
