package check

import (
	"slices"

	"evals/pkg/llm"
)

// A check that says steps[1] means the chain's second site. Where a site was called several times, it is run for each of those calls.

// views returns the row with one call in each place of the chain: first the latest ones, then each other call in its place. It is nil if the row has no more.
func views(row *llm.Row) (all []*llm.Row) {
	if !slices.ContainsFunc(row.Steps, func(step llm.Row) bool { return step.SharesPlace }) {
		return nil
	}
	latest := *row
	latest.Steps = slices.DeleteFunc(slices.Clone(row.Steps), func(step llm.Row) bool { return step.SharesPlace })
	all, place := append(all, &latest), 0
	for _, step := range row.Steps {
		if !step.SharesPlace {
			place++
		} else if place < len(latest.Steps) {
			view := latest
			view.Steps, step.SharesPlace = slices.Clone(latest.Steps), false
			view.Steps[place] = step
			all = append(all, &view)
		}
	}
	return all
}
