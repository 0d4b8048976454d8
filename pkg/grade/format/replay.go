package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/grade/results"
)

// replayLines says what was replayed, and what changed in the other requests. Cases with the same change share its lines.
func replayLines(r *results.Run) []string {
	if r.Cases == nil || r.Cases.Replay == nil {
		return nil
	}
	replay := r.Cases.Replay
	if !slices.ContainsFunc(replay.Changes, func(c results.Change) bool { return c.Before != "" }) && replay.Replayed == 0 {
		return []string{"No calls of these cases were stored, so all ran live."}
	}
	lines := []string{fmt.Sprintf("Replayed %d of %s.", replay.Replayed, words.Count(replay.Replayed+replay.Live, "request"))}
	if len(replay.Changes) == 0 {
		return []string{lines[0] + " None has changed."}
	}
	// Those that broke come first, and then those whose reply is another.
	rank := func(c results.Change) int {
		switch {
		case slices.ContainsFunc(r.Graders, func(g *results.Grader) bool {
			return g.Comparison != nil && slices.Contains(g.Comparison.NewlyFailing, c.Case)
		}):
			return 0
		case c.Before != c.After:
			return 1
		}
		return 2
	}
	changes := slices.SortedStableFunc(slices.Values(replay.Changes), func(a, b results.Change) int { return rank(a) - rank(b) })
	what := func(c results.Change) string { return strings.Join(c.Lines, "\n") }
	const kindsShown = 5
	kinds, alike := lists.Unique(lists.Map(changes, what)), lists.GroupBy(changes, what)
	for _, kind := range kinds[:min(len(kinds), kindsShown)] {
		ids, first := lists.Map(alike[kind], func(c results.Change) string { return c.Case }), alike[kind][0]
		lines = append(lines, "Changed in "+some(ids, len(ids))+":")
		for _, line := range first.Lines {
			lines = append(lines, "  "+line)
		}
		if first.Before != "" {
			lines = append(lines, "  output before: "+first.Before, "  output after: "+cmp.Or(first.After, "(none)"))
		}
	}
	if len(kinds) > kindsShown {
		lines = append(lines, "--json has "+words.Count(len(kinds)-kindsShown, "more change")+".")
	}
	return lines
}
