package run

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// Filter chooses graders. An empty list chooses all; Sites and Graders may hold * and ?.
type Filter struct {
	Sites, Graders, Severities, Kinds []string
}

var kinds = []string{bundle.KindDeterministic, bundle.KindJudge, bundle.KindScore, bundle.KindExecution, bundle.KindAgentic}

// Check refuses a value that can choose nothing, because a misspelt one would quietly shrink the gate.
func (f Filter) Check(b *bundle.Bundle) error {
	for _, kind := range f.Kinds {
		if !slices.Contains(kinds, kind) {
			return fmt.Errorf("--kind takes %s, not %q", strings.Join(kinds, ", "), kind)
		}
	}
	for _, severity := range f.Severities {
		if !slices.Contains(bundle.Levels, severity) {
			return fmt.Errorf("--severity takes %s, not %q", strings.Join(bundle.Levels, ", "), severity)
		}
	}
	for _, pattern := range f.Sites {
		if !slices.ContainsFunc(b.Sites, func(s *bundle.Site) bool { return Matches([]string{pattern}, s.ID) }) &&
			!slices.ContainsFunc(b.Chains, func(c *bundle.Chain) bool { return Matches([]string{pattern}, c.ID) }) {
			return fmt.Errorf("--site %q matches no call site or chain in %s", pattern, b.Dir)
		}
	}
	for _, pattern := range f.Graders {
		if !slices.ContainsFunc(b.Graders, func(g *bundle.Grader) bool { return Matches([]string{pattern}, namesOf(g)...) }) {
			return fmt.Errorf("--grader %q matches no grader's id or name in %s", pattern, b.Dir)
		}
	}
	return nil
}

// String is the filter as flags.
func (f Filter) String() string {
	var flags []string
	for i, values := range [][]string{f.Sites, f.Graders, f.Severities, f.Kinds} {
		if len(values) > 0 {
			flags = append(flags, []string{"--site", "--grader", "--severity", "--kind"}[i], strings.Join(values, ","))
		}
	}
	return strings.Join(flags, " ")
}

func (f Filter) admits(g *bundle.Grader, summary *results.Grader) bool {
	kind := g.Kind
	if kind == bundle.KindDeterministic && prompt.Judged(g) {
		kind = bundle.KindJudge
	}
	// What cannot be told of a broken grader does not excuse it.
	return Matches(f.Graders, namesOf(g)...) && (summary.Owner == "" || Matches(f.Sites, summary.Owner)) &&
		(Matches(f.Severities, summary.Severity) || summary.Severity == "" && kind != bundle.KindScore) &&
		(Matches(f.Kinds, kind) || !slices.Contains(kinds, kind))
}

func namesOf(g *bundle.Grader) []string {
	subject := bundle.SubjectID(g.ID)
	return []string{g.ID, subject, strings.TrimPrefix(subject, bundle.ChildID(g.Owner(), "")), g.Name}
}

// Matches reports whether any pattern fits any of the names. No pattern at all fits everything.
func Matches(patterns []string, names ...string) bool {
	for _, pattern := range patterns {
		for _, name := range names {
			if matched, _ := path.Match(pattern, name); matched || pattern == name {
				return true
			}
		}
	}
	return len(patterns) == 0
}
