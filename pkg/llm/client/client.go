// Package client sends requests to a model, through an API or Claude Code, at a pace that the service accepts and within a budget.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"evals/pkg/llm"
)

// Providers that a client can reach.
const (
	Anthropic  = "anthropic"
	OpenAI     = "openai"
	ClaudeCode = "claude"
)

// CloudHint tells those who reach Claude through a cloud how to name it.
const CloudHint = "for Claude on Bedrock or Vertex, use claude:MODEL with CLAUDE_CODE_USE_BEDROCK=1 or CLAUDE_CODE_USE_VERTEX=1"

// Limits and defaults.
const (
	DefaultTimeout     = 2 * time.Minute
	maxConcurrency     = 256
	defaultConcurrency = 8
	claudeConcurrency  = 4 // each call is a process of about 140 MB
)

// Config says how to use a provider. Only Getenv must be set.
type Config struct {
	Concurrency int
	Timeout     time.Duration
	Price       *Price
	BudgetUSD   *float64
	// ReplyTokens is the likely length of a reply, for estimates.
	ReplyTokens int
	// PlanBatches has Plan estimate requests as parts of a batch, which promises no cache hit.
	PlanBatches bool
	// Getenv supplies keys and addresses. A bundle never does.
	Getenv func(string) string
	// Backoff is the wait before a first retry. It doubles four times.
	Backoff time.Duration
}

// Client is safe for use by many goroutines.
type Client struct {
	// Concurrency is the most calls that it makes at once.
	Concurrency int

	who, account string
	planBatches  bool
	timeout      time.Duration
	backend      backend
	pacer        *pacer
	// batcher is nil unless UseBatches was called.
	batcher *batcher
	meter   *meter
	warmer  *warmer
}

// backend makes one attempt. A reply may carry usage even when the attempt failed.
type backend interface {
	send(ctx context.Context, request *llm.Request) (billed, error)
	address() string
	// ready reports what is missing for a first call.
	ready() error
}

// billed is a reply with its cost, if the backend knows that.
type billed struct {
	llm.Reply
	costUSD *float64
	// mayCut is set for a server that might cut a prompt without saying so, and ollama for one that is known to.
	mayCut, ollama bool
}

var (
	// ErrStopped is the error of a request that got no answer because no more calls are made: see Client.Stopped.
	ErrStopped = errors.New("the calls had stopped")
	// ErrRejected marks a request that the server found fault with.
	ErrRejected = errors.New("rejected the request")
	// ErrCut marks a request of which the server read only a part.
	ErrCut = errors.New("it cut the row")
)

// New prepares a client, and sends nothing. Errors name the model by who, such as "the judge".
func New(provider, who string, config Config) (*Client, error) {
	c := &Client{Concurrency: defaultConcurrency, warmer: &warmer{}, planBatches: config.PlanBatches, who: who, timeout: cmp.Or(config.Timeout, DefaultTimeout)}
	switch provider {
	case Anthropic:
		c.backend = newAnthropic(who, config.Getenv)
	case OpenAI:
		c.backend = newOpenAI(who, config.Getenv)
	case ClaudeCode:
		c.backend, c.Concurrency = &claudeCode{who, config.Getenv}, claudeConcurrency
	default:
		return nil, fmt.Errorf("unknown provider %q", provider)
	}
	c.Concurrency = min(cmp.Or(config.Concurrency, c.Concurrency), maxConcurrency)
	c.pacer = newPacer(who, c.Concurrency, cmp.Or(config.Backoff, 500*time.Millisecond))
	c.meter = &meter{price: config.Price, budget: config.BudgetUSD, replyTokens: config.ReplyTokens, cacheRead: anthropicCacheRead, accounts: map[string]Tokens{}}
	if provider == OpenAI {
		c.meter.cacheRead = openAICacheRead
	}
	c.meter.settled.L = &c.meter.mutex
	return c, nil
}

// For returns the same client, with its requests counted under that name in Totals.
func (c *Client) For(account string) *Client {
	named := *c
	named.account = account
	return &named
}

// Send returns the model's reply, trying again where that may help. It never changes the request.
func (c *Client) Send(ctx context.Context, request *llm.Request) (llm.Reply, error) {
	if answer, found := c.fromBatch(request); found {
		return answer.Reply, nil
	}
	_, _, leave := c.warmer.enter(ctx, c.cacheable(request))
	answer, err := c.send(ctx, request)
	leave()
	if err == nil {
		err = c.checkWhole(ctx, request, answer)
	}
	return answer.Reply, err
}

func (c *Client) send(ctx context.Context, request *llm.Request) (billed, error) {
	var answer billed
	err := c.pacer.retry(ctx, func(ctx context.Context) error {
		if err := c.backend.ready(); err != nil {
			return &failure{err: err, fatal: true, unsent: true}
		}
		settle, err := c.meter.reserve(c.account, request)
		if err != nil {
			return &failure{err: err, fatal: true, unsent: true}
		}
		timed, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		answer, err = c.backend.send(timed, request)
		settle(answer)
		if err != nil && ctx.Err() == nil && timed.Err() != nil {
			return &failure{err: fmt.Errorf("%s did not answer within %v", c.who, c.timeout), retry: true, slow: true}
		}
		return err
	})
	return answer, err
}

// Plan adds a request's estimate to the totals, and sends nothing.
func (c *Client) Plan(request *llm.Request) {
	likely := c.meter.estimate(request)
	read, written, leave := c.warmer.enter(context.Background(), c.cacheable(request))
	leave()
	if likely.batched = c.planBatches; likely.batched {
		read, written = 0, read+written
	}
	likely.CacheRead, likely.CacheWrite = read, written
	c.meter.count(c.account, likely)
}

// cacheable is the request with what this provider can cache of it. Claude Code sets the marks itself, at the ends of the system prompt and the message.
func (c *Client) cacheable(request *llm.Request) *llm.Request {
	if _, ownMarks := c.backend.(*claudeCode); !ownMarks {
		return request
	}
	limited := *request
	limited.Shared = llm.Shared{System: true}
	return &limited
}

// Totals is what has been sent or planned so far.
func (c *Client) Totals() Totals { return c.meter.totals() }

// Address tells one server from another. It may hold a token, so it is not for showing.
func (c *Client) Address() string { return c.backend.address() }

// Stopped returns the reason for which no more calls are made, such as a bad key or a spent budget.
func (c *Client) Stopped() error { return c.pacer.stopped() }
