package format

import (
	"fmt"
	"strings"

	"evals/pkg/results"
)

// Beyond these numbers a summary counts, and --json has the rest.
const (
	gradersPerStatus = 25
	reasonsShown     = 10
)

// shown picks the graders that a summary lists, and counts the others by status.
func shown(run *results.Run) (graders []*results.Grader, more string) {
	seen := map[string]int{}
	var crowded []string
	for _, g := range run.Graders {
		if seen[status(g)]++; seen[status(g)] <= gradersPerStatus {
			graders = append(graders, g)
		} else if seen[status(g)] == gradersPerStatus+1 {
			crowded = append(crowded, status(g))
		}
	}
	for i, status := range crowded {
		crowded[i] = fmt.Sprintf("%d more %s", seen[status]-gradersPerStatus, status)
	}
	if len(crowded) > 0 {
		more = "Not listed: " + strings.Join(crowded, ", ") + ". See --json or the results page."
	}
	return graders, more
}

func firstFew(lines []string) []string {
	if extra := len(lines) - reasonsShown; extra > 0 {
		return append(lines[:reasonsShown:reasonsShown], fmt.Sprintf("and %d more", extra))
	}
	return lines
}

// Text is the summary for a terminal: the worst graders first, and the gate last, where the eye lands.
func Text(run *results.Run) string {
	var out strings.Builder
	graders, more := shown(run)
	width := 0
	for _, g := range graders {
		width = max(width, len(name(g)))
	}
	for _, g := range graders {
		word := status(g)
		if g.Policy == results.Block && (g.Fail > 0 || g.Error > 0) {
			word = strings.ToUpper(word)
		}
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%-9s %-6s %-*s  %s", word, g.Policy, min(width, 60), Line(name(g)), Line(outcome(g)))))
		for _, d := range details(g) {
			fmt.Fprintf(&out, "%16s %s\n", d.label+":", Line(d.text))
		}
		if g.Example != nil {
			out.WriteString("\n")
		}
	}
	if more != "" {
		fmt.Fprintln(&out, more)
	}
	if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n\n") {
		out.WriteString("\n")
	}
	for _, line := range scope(run) {
		fmt.Fprintln(&out, Line(line))
	}
	fmt.Fprintf(&out, "Gate: %s (exit %d)\n", run.Gate.Status, run.Gate.ExitCode)
	for _, reason := range firstFew(run.Gate.Reasons) {
		fmt.Fprintf(&out, "  - %s\n", Line(reason))
	}
	return out.String()
}
