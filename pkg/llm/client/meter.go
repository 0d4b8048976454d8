package client

import (
	"cmp"
	"fmt"
	"sync"
	"unicode/utf8"

	"evals/pkg/llm"
)

// Price is in dollars per million tokens.
type Price struct{ Input, Output float64 }

// Totals counts attempts, failed ones too. CostUSD is nil when no price is known.
type Totals struct {
	Calls, InputTokens, OutputTokens int
	CostUSD                          *float64
}

// charge is what one attempt used.
type charge struct {
	inputTokens, outputTokens int
	costUSD                   *float64
}

// meter counts calls and tokens, and keeps the budget.
type meter struct {
	price       *Price
	budget      *float64
	replyTokens int

	mutex           sync.Mutex
	total           Totals
	spent, reserved float64
	priced          bool
	// settled tells of the end of one of the calls in flight.
	settled      sync.Cond
	inFlight     int
	longestReply int
}

// estimateTokens goes by four ASCII characters, or one other, to a token.
func estimateTokens(texts ...string) int {
	quarters := 0
	for _, text := range texts {
		for _, r := range text {
			if quarters++; r >= utf8.RuneSelf {
				quarters += 3
			}
		}
	}
	return (quarters + 3) / 4
}

func (m *meter) estimate(request *llm.Request) charge {
	texts := []string{request.System, string(cmp.Or(request.Format, &llm.Format{}).Schema)}
	const tokensPerImage = 1600
	images := 0
	for _, message := range request.Messages {
		texts, images = append(texts, message.Content), images+len(message.Parts)
	}
	return charge{inputTokens: estimateTokens(texts...) + images*tokensPerImage, outputTokens: m.replyTokens}
}

func (m *meter) cost(r charge) (dollars float64, known bool) {
	switch {
	case m.price != nil:
		return (float64(r.inputTokens)*m.price.Input + float64(r.outputTokens)*m.price.Output) / 1e6, true
	case r.costUSD != nil:
		return *r.costUSD, true
	}
	return 0, false
}

// reserve sets aside the likely cost of a call, so that calls in flight count against the budget.
// Under a budget the first call goes alone, since only a reply shows how long the model reasons.
func (m *meter) reserve(request *llm.Request) (settle func(billed), err error) {
	likely := m.estimate(request)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var held float64
	for m.budget != nil {
		likely.outputTokens = max(m.replyTokens, m.longestReply)
		var known bool
		if held, known = m.cost(likely); !known && m.total.Calls > 0 {
			held = m.spent / float64(m.total.Calls)
		}
		if *m.budget > 0 && m.spent+m.reserved+held <= *m.budget && (m.inFlight == 0 || m.longestReply > 0) {
			break
		}
		if m.inFlight == 0 {
			return nil, fmt.Errorf("the budget of $%g does not cover another call", *m.budget)
		}
		m.settled.Wait()
	}
	m.reserved, m.inFlight = m.reserved+held, m.inFlight+1
	return func(answer billed) {
		actual := charge{*cmp.Or(answer.TokensIn, new(0)), *cmp.Or(answer.TokensOut, new(0)), answer.costUSD}
		if answer.Text != "" && actual.inputTokens == 0 { // not every compatible server reports usage
			actual.inputTokens, actual.outputTokens = likely.inputTokens, estimateTokens(answer.Text)
		}
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.reserved, m.inFlight, m.longestReply = m.reserved-held, m.inFlight-1, max(m.longestReply, actual.outputTokens)
		m.add(actual)
		m.settled.Broadcast()
	}, nil
}

func (m *meter) plan(request *llm.Request) {
	likely := m.estimate(request)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.add(likely)
}

// add needs the mutex.
func (m *meter) add(r charge) {
	dollars, known := m.cost(r)
	m.total.Calls++
	m.total.InputTokens += r.inputTokens
	m.total.OutputTokens += r.outputTokens
	m.spent += dollars
	m.priced = m.priced || known
}

func (m *meter) totals() Totals {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	usage := m.total
	if m.priced || m.price != nil {
		usage.CostUSD = new(m.spent)
	}
	return usage
}
