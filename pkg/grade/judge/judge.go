// Package judge asks a model about one record at a time, and never twice.
// Whatever goes wrong is an error, not a verdict.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/llm"
	"evals/pkg/llm/client"
	"evals/pkg/llm/wire"
	"evals/pkg/suite/bundle"
)

// DefaultTimeout bounds one call.
const DefaultTimeout = client.DefaultTimeout

const (
	maxRecordBytes = 2 << 20
	// typicalReplyTokens is a short critique and a verdict. A model that thinks first uses more.
	typicalReplyTokens = 150
)

// Price is in dollars per million tokens.
type Price = client.Price

// Config names a judge and says how to use it. Zero values fall back on the bundle's runtime settings.
type Config struct {
	// Name is the value of --judge.
	Name string
	// NoCache asks again even when a verdict is known.
	NoCache bool
	// DryRun counts what would be sent, and sends nothing.
	DryRun bool
	client.Config
}

// Judge is safe for use by many goroutines.
type Judge struct {
	// Name is provider:model.
	Name string
	// Concurrency is the most calls that it makes at once.
	Concurrency int

	provider, model string
	temperature     float64
	dryRun          bool
	client          *client.Client
	cache           *cache
	flights         singleflight.Group
	hits            atomic.Int64
	// These are set once the server has rejected that part of a request.
	noTemperature, noSchema atomic.Bool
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
	if provider != client.ClaudeCode || strings.HasPrefix(runtime.JudgeModel, "claude") {
		model = cmp.Or(model, runtime.JudgeModel)
	}
	if provider == client.ClaudeCode {
		model = cmp.Or(model, "sonnet")
	}
	config.BudgetUSD, config.ReplyTokens = cmp.Or(config.BudgetUSD, runtime.BudgetUSDPerRun), typicalReplyTokens
	config.Concurrency = cmp.Or(config.Concurrency, max(runtime.MaxConcurrency, 0))
	sender, err := client.New(provider, "the judge", config.Config)
	if err != nil || model == "" {
		return nil, fmt.Errorf("--judge takes anthropic:MODEL, openai:MODEL or claude[:MODEL], not %q; for Azure, Gemini or Ollama, use openai:MODEL with OPENAI_BASE_URL; %s", config.Name, client.CloudHint)
	}
	if config.BudgetUSD != nil && config.Price == nil && provider != client.ClaudeCode && !config.DryRun {
		return nil, fmt.Errorf("a budget of $%g cannot be kept without prices: add --price INPUT,OUTPUT, in dollars per million tokens", *config.BudgetUSD)
	}
	return &Judge{
		Name: provider + ":" + model, Concurrency: sender.Concurrency,
		provider: provider, model: model, temperature: *cmp.Or(runtime.JudgeTemperature, new(0.0)), dryRun: config.DryRun,
		client: sender, cache: &cache{dir: b.Dir, fresh: config.NoCache, shelves: map[string]*shelf{}},
	}, nil
}

// Question is one grader's prompt, ready to be asked of many records.
type Question struct {
	instructions string
	form         prompt.Form
	schema       string
	shelf        *shelf
	afresh       bool
}

// Afresh is the same question without the cache. It is for a verdict in doubt, which may have been the judge's own slip.
func (q Question) Afresh() *Question {
	q.afresh = true
	return &q
}

// Question prepares the grader's prompt.
func (j *Judge) Question(b *bundle.Bundle, g *bundle.Grader) *Question {
	q := &Question{instructions: prompt.Instructions(b, g), form: prompt.FormOf(g)}
	q.schema = q.form.Schema()
	settings := j.client.Address()
	if j.provider == client.OpenAI {
		settings = fmt.Sprint(settings, " ", j.temperature)
	}
	q.shelf = j.cache.shelf(j.Name, settings, q.instructions, q.schema)
	return q
}

// Ask returns the judgment of a record, which prompt.Record made from a redacted copy of row.
func (j *Judge) Ask(ctx context.Context, q *Question, record string, row *llm.Row) (bundle.Outcome, error) {
	if len(record) > maxRecordBytes {
		return bundle.Outcome{}, fmt.Errorf("the row has %d bytes, and a judge is sent at most %d; rows are never cut", len(record), maxRecordBytes)
	}
	attachments := wire.Attachments(row)
	message, identity := llm.Message{Role: llm.RoleUser, Content: record, Parts: attachments}, []string{record}
	if len(attachments) > 0 {
		message.Content = prompt.AttachmentsNote + record
	}
	if q.afresh {
		return j.call(ctx, q, message)
	}
	for _, attachment := range attachments {
		identity = append(identity, string(attachment))
	}
	key, called := digest(identity...), false
	// Equal rows share one call, so that they cannot get different verdicts.
	judgment, err, _ := j.flights.Do(q.shelf.file+key, func() (any, error) {
		if known, ok := q.shelf.get(key); ok {
			return known, nil
		}
		steady := digest(append(identity[1:], steadyRecord(record, row))...)
		if known, ok := q.shelf.get(steady); ok {
			return known, nil
		}
		called = true
		if j.dryRun {
			j.client.Plan(j.request(q, message))
			q.shelf.remember(key, bundle.Outcome{Verdict: bundle.NotRun})
			return bundle.Outcome{}, ErrDryRun
		}
		judgment, err := j.call(ctx, q, message)
		if err == nil {
			q.shelf.put(key, steady, judgment)
		}
		return judgment, err
	})
	if !called && err == nil {
		j.hits.Add(1)
	}
	return judgment.(bundle.Outcome), err
}

// Usage is what has been sent so far or, in a dry run, an estimate of what would be.
func (j *Judge) Usage() results.Usage {
	sent := j.client.Totals()
	return results.Usage{Calls: sent.Calls, Cached: int(j.hits.Load()), InputTokens: sent.InputTokens, OutputTokens: sent.OutputTokens, CostUSD: sent.CostUSD}
}

// Stopped returns the reason for which no more calls are made, such as a bad key or a spent budget.
func (j *Judge) Stopped() error { return j.client.Stopped() }

// CacheError returns the first failure to store a verdict. It costs money later, but changes no result.
func (j *Judge) CacheError() error { return j.cache.failure() }
