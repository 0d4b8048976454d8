package bundle

import (
	"cmp"
	"errors"
	"slices"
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
	s.DefaultGradeMode = cmp.Or(s.DefaultGradeMode, other.DefaultGradeMode)
	s.ExpectedSpans = union(s.ExpectedSpans, other.ExpectedSpans)
	if observed := func(span ExpectedSpan) bool { return span.Source == SpanObserved }; slices.ContainsFunc(s.ExpectedSpans, observed) {
		s.ExpectedSpans = slices.DeleteFunc(s.ExpectedSpans, func(span ExpectedSpan) bool { return !observed(span) })
	}

	// Percentiles cannot be added. Those of the larger sample stand until an import reads both ledgers.
	if other.Observed != nil && (s.Observed == nil || other.SampleCount > s.SampleCount) {
		s.Observed, s.ObservedPrompt = other.Observed, other.ObservedPrompt
	}
	s.SampleCount += other.SampleCount
	s.SourceSpans, s.Ledgers = union(s.SourceSpans, other.SourceSpans), union(s.Ledgers, other.Ledgers)
	s.ObservedNames, s.ObservedCode = union(s.ObservedNames, other.ObservedNames), union(s.ObservedCode, other.ObservedCode)
	s.Feeds, s.ImportedAs = union(s.Feeds, other.Feeds), union(s.ImportedAs, other.ImportedAs)
	if s.EnsembleSpanIDs == nil {
		s.EnsembleSpanIDs = other.EnsembleSpanIDs
	}
}

func union[T comparable](lists ...[]T) (all []T) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// replaceReferences makes all that names a site name another, or none when to is "".
func (tx *Tx) replaceReferences(b *Bundle, from, to string) error {
	var errs []error
	replace := func(record Record, lists ...*[]string) {
		for _, ids := range lists {
			if !slices.Contains(*ids, from) {
				continue
			}
			*ids = replaced(*ids, from, to)
			if _, ordered := record.(*Chain); !ordered {
				*ids = append([]string{}, union(*ids)...)
			}
			errs = append(errs, tx.Put(record))
		}
	}
	replace(b.Priorities, &b.Priorities.CallSiteIDs)
	for _, coverage := range b.Coverage {
		replace(coverage, &coverage.EnforcedIn, &coverage.LikelyGapIn)
	}
	for _, node := range b.Taxonomy {
		replace(node, &node.ExampleCallSiteIDs)
	}
	for _, invariant := range b.Invariants {
		if ids, _ := invariant.AppliesTo.([]any); slices.Contains(ids, any(from)) {
			invariant.AppliesTo = replaced[any](ids, from, to)
			errs = append(errs, tx.Put(invariant))
		}
	}
	for _, chain := range b.Chains {
		if !slices.Contains(chain.CallSiteIDs, from) {
			continue
		}
		if replace(chain, &chain.CallSiteIDs); len(chain.CallSiteIDs) < 2 {
			errs = append(errs, tx.removeChain(b, chain))
		}
	}
	for _, site := range b.Sites {
		if site.ID != from && site.RenameFed(from, to) {
			site.Feeds = slices.DeleteFunc(site.Feeds, func(feed Feed) bool { return feed.CallSiteID == "" || feed.CallSiteID == site.ID })
			errs = append(errs, tx.Put(site))
		}
	}
	return errors.Join(errs...)
}

// replaced substitutes an id in a list, or drops it when to is "".
func replaced[T comparable](ids []T, from, to T) []T {
	result := []T{}
	for _, id := range ids {
		if id != from {
			result = append(result, id)
		} else if any(to) != "" {
			result = append(result, to)
		}
	}
	return result
}

// removeChain deletes a chain that has lost a step and is none any more, unless that would lose a person's work.
func (tx *Tx) removeChain(b *Bundle, chain *Chain) error {
	for _, subject := range subjectsOf(b, chain.ID) {
		if slices.ContainsFunc(subject.records, func(record Authored) bool { return tx.Edited(tx.lock, record) }) {
			return errors.New("the site is a step of " + chain.ID + ", which people have edited; remove that chain first")
		}
		if err := tx.deleteAll(subject.records); err != nil {
			return err
		}
	}
	for _, node := range b.Taxonomy {
		if slices.Contains(node.ExampleChainIDs, chain.ID) {
			node.ExampleChainIDs = replaced(node.ExampleChainIDs, chain.ID, "")
			if err := tx.Put(node); err != nil {
				return err
			}
		}
	}
	return tx.DeleteAuthored(chain)
}
