package stats

import "math"

// Scores is how one grader's scores differ between two runs.
type Scores struct {
	// Changes has the new score less the old, for each row that both runs have.
	Changes []int
	// Old and New have the scores of the rows that only one run has.
	Old, New []int
}

// Reversed has the two runs change places, so that PWorse asks whether the new one is better.
func (s Scores) Reversed() Scores {
	changes := make([]int, len(s.Changes))
	for i, change := range s.Changes {
		changes[i] = -change
	}
	return Scores{changes, s.New, s.Old}
}

// exactSteps bounds the work of the exact test. Beyond it the normal curve is as good.
const exactSteps = 2000

// PWorse is the chance of scores at least this much lower if nothing had changed: a permutation test on their sum.
// It is exact for pairs alone, and otherwise takes the normal curve, with a correction for whole numbers.
func (s Scores) PWorse() float64 {
	var sum, variance float64
	steps := 0
	for _, change := range s.Changes {
		sum, variance, steps = sum+float64(change)/2, variance+float64(change*change)/4, steps+max(change, -change)
	}
	if len(s.Old) > 0 && len(s.New) > 0 {
		old, drawn := float64(len(s.Old)), float64(len(s.New))
		oldSum, oldSquares := moments(s.Old)
		newSum, newSquares := moments(s.New)
		all := old + drawn
		mean := (oldSum + newSum) / all
		sum += newSum - drawn*mean
		variance += old * drawn / (all - 1) * max((oldSquares+newSquares)/all-mean*mean, 0)
	} else if steps <= exactSteps {
		return signFlips(s.Changes)
	}
	if variance == 0 {
		return 1
	}
	return math.Erfc(-(sum+0.5)/math.Sqrt(2*variance)) / 2
}

func moments(scores []int) (sum, squares float64) {
	for _, score := range scores {
		sum, squares = sum+float64(score), squares+float64(score*score)
	}
	return sum, squares
}

// signFlips is the chance that the falls add up to as much as they do, if each change could as well have gone the other way.
func signFlips(changes []int) float64 {
	chances, fallen := []float64{1}, 0
	for _, change := range changes {
		if change == 0 {
			continue
		}
		toss := make([]float64, max(change, -change)+1)
		toss[0], toss[len(toss)-1] = 0.5, 0.5
		chances, fallen = convolve(chances, toss), fallen+max(-change, 0)
	}
	return clip(tails(chances)[fallen])
}
