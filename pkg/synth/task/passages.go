package task

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/lists"
)

// passages holds the text that several prompts share, so that a brief can give it once and lose no word.
type passages []string

func passageMark(index int) string { return fmt.Sprintf("⟦%d⟧", index+1) }

// shorten puts a mark in place of each long run of lines that at least so many of the texts have.
func (p *passages) shorten(texts []string, least int) []string {
	const shortest = 80
	sharedBy := map[string]int{}
	for _, text := range texts {
		for _, line := range lists.Unique(slices.Collect(strings.Lines(text))) {
			sharedBy[line]++
		}
	}
	runs, repeats := make([][]string, len(texts)), map[string]int{}
	for i, text := range texts {
		start, end, wasShared := 0, 0, false
		for line := range strings.Lines(text) {
			if isShared := sharedBy[line] >= least; isShared != wasShared {
				runs[i], start, wasShared = append(runs[i], text[start:end]), end, isShared
			}
			end += len(line)
		}
		runs[i] = append(runs[i], text[start:])
		for _, run := range lists.Unique(runs[i]) {
			repeats[run]++
		}
	}
	return lists.Map(runs, func(parts []string) string {
		return strings.Join(lists.Map(parts, func(run string) string {
			if len(run) < shortest || repeats[run] < least {
				return run
			}
			if !slices.Contains(*p, run) {
				*p = append(*p, run)
			}
			return passageMark(slices.Index(*p, run)) + "\n"
		}), "")
	})
}
