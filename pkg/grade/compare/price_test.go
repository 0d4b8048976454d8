package compare

import (
	"testing"

	"evals/pkg/llm"
)

func TestCostCountsTheCache(t *testing.T) {
	prices, err := ParsePrices([]string{"m=4,10,1"})
	usage := llm.Usage{TokensIn: new(3_000_000), TokensOut: new(1_000_000), TokenDetails: llm.TokenDetails{CacheRead: new(1_000_000), CacheWrite: new(1_000_000)}}
	if got := dollars(prices.cost(usage, "m-2026-01-31")); err != nil || got != 4+1+5+10 {
		t.Errorf("got $%v, and %v", got, err)
	}
}
