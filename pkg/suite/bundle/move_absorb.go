package bundle

import (
	"cmp"
	"slices"

	"evals/pkg/base/lists"
)

// absorb adds what is known of another site, from the source and from traces, to this one.
func (s *Site) absorb(other *Site) {
	if s.FileHint == "" {
		s.FileHint, s.LineHint, s.SurroundingCode = other.FileHint, other.LineHint, other.SurroundingCode
	}
	if !s.Watched() {
		provisional := s.Provisional
		s.Scanned = other.Scanned
		s.Provisional = provisional
	} else if all := union(s.Fingerprints(), other.Fingerprints()); all != nil {
		s.Fingerprint, s.Merged = &all[0], all[1:]
	}
	s.Texts = union(s.Texts, other.Texts)
	s.Model, s.SystemPrompt = cmp.Or(s.Model, other.Model), cmp.Or(s.SystemPrompt, other.SystemPrompt)
	s.Fit.JSON, s.Fit.LatencyMS, s.Fit.TokensOut = s.Fit.JSON || other.Fit.JSON, max(s.Fit.LatencyMS, other.Fit.LatencyMS), max(s.Fit.TokensOut, other.Fit.TokensOut)
	for name, exception := range other.Fit.Exceptions {
		s.Fit.Except(name, cmp.Or(s.Fit.Exceptions[name], exception))
	}
	s.DefaultGradeMode = cmp.Or(s.DefaultGradeMode, other.DefaultGradeMode)
	s.ExpectedSpans = union(s.ExpectedSpans, other.ExpectedSpans)
	if observed := func(span ExpectedSpan) bool { return span.Source == SpanObserved }; slices.ContainsFunc(s.ExpectedSpans, observed) {
		s.ExpectedSpans = slices.DeleteFunc(s.ExpectedSpans, func(span ExpectedSpan) bool { return !observed(span) })
	}

	prompts := union(append(slices.Clip(s.OtherPrompts), s.ObservedPrompt, other.ObservedPrompt), other.OtherPrompts)

	// Percentiles cannot be added. Those of the larger sample stand until an import reads both ledgers.
	if other.Observed != nil && (s.Observed == nil || other.SampleCount > s.SampleCount) {
		s.Observed, s.ObservedPrompt = other.Observed, other.ObservedPrompt
	}
	s.OtherPrompts = lists.Filter(prompts, func(prompt string) bool { return prompt != "" && prompt != s.ObservedPrompt })
	s.SampleCount += other.SampleCount
	s.SourceSpans, s.Ledgers = union(s.SourceSpans, other.SourceSpans), union(s.Ledgers, other.Ledgers)
	s.ObservedNames, s.ObservedCode = union(s.ObservedNames, other.ObservedNames), union(s.ObservedCode, other.ObservedCode)
	s.Feeds, s.ImportedAs = union(s.Feeds, other.Feeds), union(s.ImportedAs, other.ImportedAs)
	if s.EnsembleSpanIDs == nil {
		s.EnsembleSpanIDs = other.EnsembleSpanIDs
	}
}

func union[T comparable](a, b []T) []T { return lists.Unique(slices.Concat(a, b)) }
