package stats

import (
	"math"
	"slices"
)

// Differences counts paired differences between -1 and 1. Its tests and intervals keep their error rates however
// often they are consulted as pairs arrive, so the work may stop once they are clear. The zero value is empty.
//
// The method is testing by betting (Waudby-Smith and Ramdas, arXiv 2010.09686). A gambler bets on each difference
// being above some mean. If the true mean is no higher, the chance that the stake ever grows by 1/level is at most level.
type Differences struct {
	// values is sorted, and counts lines up with it.
	values, counts []float64
}

// bets splits the stake among gamblers who each risk a fixed share of their wealth on every pair.
// Bold ones win when the two sides nearly always agree, and timid ones when they are noisy.
var bets = []struct{ share, stake float64 }{{0.12, 0.1}, {0.28, 0.2}, {0.5, 0.25}, {0.75, 0.2}, {0.98, 0.25}}

// Add counts one pair.
func (d *Differences) Add(difference float64) {
	i, found := slices.BinarySearch(d.values, difference)
	if !found {
		d.values, d.counts = slices.Insert(d.values, i, difference), slices.Insert(d.counts, i, 0)
	}
	d.counts[i]++
}

// Mean is 0 without pairs.
func (d Differences) Mean() float64 {
	var sum, pairs float64
	for i, value := range d.values {
		sum, pairs = sum+value*d.counts[i], pairs+d.counts[i]
	}
	if pairs == 0 {
		return 0
	}
	return sum / pairs
}

// Times is what so many times the pairs would give, if they went on as they have.
func (d Differences) Times(factor float64) Differences {
	counts := slices.Clone(d.counts)
	for i := range counts {
		counts[i] *= factor
	}
	return Differences{d.values, counts}
}

// Above reports whether the true mean is shown to be above mean. It is wrong with a chance of at most level.
func (d Differences) Above(mean, level float64) bool { return d.wealth(1, mean)*level >= 1 }

// Below is the mirror image of Above.
func (d Differences) Below(mean, level float64) bool { return d.wealth(-1, -mean)*level >= 1 }

func (d Differences) wealth(sign, mean float64) (total float64) {
	for _, bet := range bets {
		growth := 0.0
		for i, value := range d.values {
			growth += d.counts[i] * math.Log1p(bet.share*(sign*value-mean)/(1+mean))
		}
		total += bet.stake * math.Exp(growth)
	}
	return total
}

// Interval gives the mean with its 95% interval.
func (d Differences) Interval() Estimate {
	const eachSide, halvings = 0.025, 30
	edge := func(outside float64, ruledOut func(mean, level float64) bool) float64 {
		inside := d.Mean()
		for i := 0; i < halvings && inside != outside; i++ {
			if middle := (inside + outside) / 2; ruledOut(middle, eachSide) {
				outside = middle
			} else {
				inside = middle
			}
		}
		return outside
	}
	return Estimate{d.Mean(), edge(-1, d.Above), edge(1, d.Below)}
}
