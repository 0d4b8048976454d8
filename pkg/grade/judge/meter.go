package judge

import (
	"fmt"
	"sync"
	"unicode/utf8"

	"evals/pkg/grade/results"
)

// Price is in dollars per million tokens.
type Price struct{ Input, Output float64 }

// typicalReplyTokens is a short critique and a verdict. A model that thinks first uses more.
const typicalReplyTokens = 150

// meter counts calls and tokens, and keeps the budget.
type meter struct {
	price  *Price
	budget *float64

	mutex           sync.Mutex
	total           results.Usage
	spent, reserved float64
	priced          bool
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

func estimate(q *Question, record string) reply {
	return reply{inputTokens: estimateTokens(q.instructions, q.schema, record), outputTokens: typicalReplyTokens}
}

func (m *meter) cost(r reply) (dollars float64, known bool) {
	switch {
	case m.price != nil:
		return (float64(r.inputTokens)*m.price.Input + float64(r.outputTokens)*m.price.Output) / 1e6, true
	case r.costUSD != nil:
		return *r.costUSD, true
	}
	return 0, false
}

// reserve sets aside the likely cost of a call, so that calls in flight count against the budget.
func (m *meter) reserve(q *Question, record string) (settle func(reply), err error) {
	likely := estimate(q, record)
	held, known := m.cost(likely)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !known && m.total.Calls > 0 {
		held = m.spent / float64(m.total.Calls)
	}
	if m.budget != nil && (m.spent+m.reserved+held > *m.budget || *m.budget == 0) {
		return nil, fmt.Errorf("the budget of $%g does not cover another call", *m.budget)
	}
	m.reserved += held
	return func(actual reply) {
		if actual.text != "" && actual.inputTokens == 0 { // not every compatible server reports usage
			actual.inputTokens, actual.outputTokens = likely.inputTokens, estimateTokens(actual.text)
		}
		m.add(actual, held)
	}, nil
}

func (m *meter) plan(q *Question, record string) { m.add(estimate(q, record), 0) }

func (m *meter) add(r reply, held float64) {
	dollars, known := m.cost(r)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.total.Calls++
	m.total.InputTokens += r.inputTokens
	m.total.OutputTokens += r.outputTokens
	m.reserved -= held
	m.spent += dollars
	m.priced = m.priced || known
}

func (m *meter) hit() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.total.Cached++
}

func (m *meter) usage() results.Usage {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	usage := m.total
	if m.priced || m.price != nil {
		usage.CostUSD = new(m.spent)
	}
	return usage
}
