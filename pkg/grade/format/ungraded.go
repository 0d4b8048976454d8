package format

import (
	"fmt"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
)

// Ungraded has a line for the rows that match no site and one for those with nothing to grade, where there are any.
func Ungraded(counts *results.RowCounts) (text string) {
	for _, line := range append(unmatched(counts), skipped(counts)...) {
		text += line + "\n"
	}
	return text
}

func unmatched(counts *results.RowCounts) []string {
	return groupsLine(counts.Unmatched, "matched no call site", counts.UnmatchedGroups)
}

func skipped(counts *results.RowCounts) []string {
	return groupsLine(counts.Skipped, "had nothing to grade", counts.SkippedGroups)
}

func groupsLine(rows int, what string, groups []results.Group) []string {
	if rows == 0 {
		return nil
	}
	var parts []string
	for _, group := range groups {
		parts = append(parts, fmt.Sprintf("%s (%d)", group.What, group.Rows))
	}
	return []string{fmt.Sprintf("%s %s: %s.", words.Count(rows, "row"), what, strings.Join(parts, "; "))}
}
