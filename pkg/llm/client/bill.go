package client

import "cmp"

// Price is in dollars per million tokens.
type Price struct {
	Input, Output float64
	// Cached is for input that is read from the prompt cache. Without it, the provider's usual part of Input holds.
	Cached *float64
}

// Parts of the full price. OpenAI's models charge from a tenth to a half for cached input, and a budget needs the dearest.
const (
	anthropicCacheRead = 0.1
	openAICacheRead    = 0.5
	cacheWrite         = 1.25
	batchPart          = 0.5
)

// usualPrice only divides a bill whose prices are unknown. Output costs about five times what input does.
var usualPrice = Price{Input: 1, Output: 5}

// Tokens counts attempts, failed ones too. InputTokens includes CacheRead and CacheWrite.
type Tokens struct {
	Calls, InputTokens, OutputTokens int
	CacheRead, CacheWrite            int
}

func (t *Tokens) add(more Tokens) {
	t.Calls += more.Calls
	t.InputTokens += more.InputTokens
	t.OutputTokens += more.OutputTokens
	t.CacheRead += more.CacheRead
	t.CacheWrite += more.CacheWrite
}

// Totals is a client's bill. The costs are nil when no price is known.
type Totals struct {
	Tokens
	CostUSD *float64
	// FullPriceUSD is the cost without the prompt cache and batches.
	FullPriceUSD *float64
	// Accounts divides the bill by the names given to Client.For.
	Accounts map[string]Account
}

// Account is one part of a bill.
type Account struct {
	Tokens
	// Share prices all accounts' input alike, since chance decides which of them writes the cache and which read it.
	Share float64
}

// charge is what one attempt used.
type charge struct {
	Tokens
	batched bool
	costUSD *float64
}

// priced gives the dollars for a charge's input and output, at the given prices or the usual ones.
func (m *meter) priced(r charge) (input, output float64) {
	price, part := cmp.Or(m.price, &usualPrice), 1e-6
	if r.batched {
		part *= batchPart
	}
	cached := *cmp.Or(price.Cached, new(price.Input*m.cacheRead))
	fresh := float64(max(r.InputTokens-r.CacheRead-r.CacheWrite, 0)) + float64(r.CacheWrite)*cacheWrite
	return (fresh*price.Input + float64(r.CacheRead)*cached) * part, float64(r.OutputTokens) * price.Output * part
}

func (m *meter) cost(r charge) (dollars float64, known bool) {
	switch {
	case m.price != nil:
		input, output := m.priced(r)
		return input + output, true
	case r.costUSD != nil:
		return *r.costUSD, true
	}
	return 0, false
}

// add needs the mutex.
func (m *meter) add(account string, r charge) {
	dollars, known := m.cost(r)
	input, output := m.priced(r)
	m.spent, m.known, m.onInput, m.onOutput = m.spent+dollars, m.known || known, m.onInput+input, m.onOutput+output
	own := m.accounts[account]
	own.add(r.Tokens)
	m.total.add(r.Tokens)
	m.accounts[account] = own
}

func (m *meter) totals() Totals {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	bill := Totals{Tokens: m.total, Accounts: map[string]Account{}}
	if m.known || m.price != nil {
		bill.CostUSD = new(m.spent)
	}
	if m.price != nil {
		input, output := m.priced(charge{Tokens: Tokens{InputTokens: m.total.InputTokens, OutputTokens: m.total.OutputTokens}})
		bill.FullPriceUSD = new(input + output)
	}
	part := func(own, all int) float64 { return float64(own) / float64(max(all, 1)) }
	for name, own := range m.accounts {
		account := Account{Tokens: own}
		if all := m.onInput + m.onOutput; all > 0 {
			account.Share = (m.onInput*part(own.InputTokens, m.total.InputTokens) + m.onOutput*part(own.OutputTokens, m.total.OutputTokens)) / all
		}
		bill.Accounts[name] = account
	}
	return bill
}
