package reading

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/llm"
)

// pool keeps as many of a site's conversations as could be chosen, so that memory does not grow with the traces.
// Each list is in the order of the digests, which is as good as random.
type pool struct {
	total, tooLong          int
	random, flagged, varied []*candidate
	kinds                   map[string]bool
}

func (p *pool) offer(c *candidate, flagged bool) {
	if p.total++; c.bytes > LongestBytes {
		p.tooLong++
		return
	}
	p.random = keepFirst(p.random, c)
	if flagged {
		p.flagged = keepFirst(p.flagged, c)
	}
	if p.kinds == nil {
		p.kinds = map[string]bool{}
	}
	if kind := kindOf(c); !p.kinds[kind] {
		p.kinds[kind], p.varied = true, keepFirst(p.varied, c)
	}
}

func keepFirst(list []*candidate, c *candidate) []*candidate {
	at, _ := slices.BinarySearchFunc(list, c, func(a, b *candidate) int { return cmp.Compare(a.digest, b.digest) })
	list = slices.Insert(list, at, c)
	return list[:min(len(list), MostConversations)]
}

// cost is what reading a conversation takes of the budget. A short one still needs a verdict.
func (c *candidate) cost() int { return max(c.bytes, BudgetBytes/MostConversations) }

// need is the cost of reading all, as far as the budget goes.
func (p *pool) need() (bytes int) {
	for _, c := range p.random {
		bytes += c.cost()
	}
	return bytes
}

// choose takes all that there are or, if those cost more than the budget, half of it at random, and the rest for a reason.
func (p *pool) choose(budget int) (chosen []*candidate) {
	spent := 0
	take := func(list []*candidate, until int) {
		for _, c := range list {
			switch {
			case slices.Contains(chosen, c):
			case spent+c.cost() > until && len(chosen) > 0:
				return // and not on to a shorter one, which would bias the draw
			default:
				chosen, spent = append(chosen, c), spent+c.cost()
			}
		}
	}
	readable, forRandom := p.total-p.tooLong, budget/2
	if len(p.random) == readable && p.need() <= budget {
		forRandom = budget
	}
	take(p.random, forRandom)
	for _, c := range chosen {
		c.weight = float64(readable) / float64(len(chosen))
	}
	take(p.flagged, budget*4/5)
	take(p.varied, budget)
	take(p.flagged, budget)
	take(p.random, budget)
	slices.SortFunc(chosen, func(a, b *candidate) int { return a.arrival - b.arrival })
	return chosen
}

// kindOf is the same for conversations that use the same tools and are of about one length.
func kindOf(c *candidate) string {
	var tools []string
	for _, message := range c.Messages {
		tools = append(tools, lists.Map(message.ToolCalls, func(t llm.ToolCall) string { return t.Name })...)
	}
	slices.Sort(tools)
	reply := c.Messages[len(c.Messages)-1].Content
	return fmt.Sprint(slices.Compact(tools), bits.Len(uint(len(c.Turns))), bits.Len(uint(c.bytes)), bits.Len(uint(len(reply))))
}

// showsTrouble reports whether a tool failed, or the user complained or had to repeat themselves. It only steers
// a sample, so a wrong guess costs little.
func showsTrouble(c *llm.Conversation) bool {
	const shortestRepeat = 20
	asked := map[string]bool{}
	for i, message := range c.Messages {
		start := strings.ToLower(message.Content[:min(len(message.Content), 400)])
		switch message.Role {
		case llm.RoleTool:
			if message.IsError || strings.HasPrefix(strings.TrimLeft(start, `{" `), "error") {
				return true
			}
		case llm.RoleUser:
			complains := words.ContainsAny(start, "wrong", "incorrect", "not what i", "i already", "i said", "i told you", "n't work", "not work",
				"n't help", "not help", "useless", "ridiculous", "unacceptable", "frustrat", "complain", "a human", "real person", "??", "!!")
			if complains && i > c.Turns[0].At || asked[message.Content] {
				return true
			}
			asked[message.Content] = len(message.Content) >= shortestRepeat
		}
	}
	return false
}
