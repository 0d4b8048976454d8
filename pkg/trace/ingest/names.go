package ingest

import (
	"cmp"
	"maps"
	"slices"

	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// bindNames gives each name of a list to the one site that it corresponds to, and returns the others.
func bindNames(names []telemetry.Name, targets []*target) (changed []*target, unmatched []string) {
	if len(names) == 0 {
		return nil, nil
	}
	var sites []*bundle.Site
	targetOf := map[*bundle.Site]*target{}
	for _, t := range targets {
		sites, targetOf[t.Site] = append(sites, t.Site), t
	}
	// All are matched before any is stored, since storing one drops the guesses that the next may match.
	matcher, observed := NewMatcher(sites), map[*bundle.Site][]bundle.ExpectedSpan{}
	for _, name := range slices.SortedStableFunc(slices.Values(names), func(a, b telemetry.Name) int { return cmp.Compare(a.Name, b.Name) }) {
		site := only(best(matcher.sites, func(site *candidate) int {
			switch {
			case site.isCalled(name.Name):
				return 2
			case site.isCalled(lastName(name.Name)) || plainName(site.UseCase) == plainName(name.Name) && site.UseCase != "":
				return 1
			}
			return 0
		}))
		if site == nil {
			unmatched = append(unmatched, label(name.Name))
			continue
		}
		span := observedSpan("name", label(name.Name))
		span.Kind = name.Kind
		observed[site] = append(observed[site], span)
		for _, key := range slices.Sorted(maps.Keys(name.Metadata)) {
			if value := name.Metadata[key]; key != "" && value != "" && label(key+"="+value) == key+"="+value {
				observed[site] = append(observed[site], observedSpan("metadata."+key, value))
			}
		}
	}
	for site, spans := range observed {
		replaceGuesses(site, spans)
		changed = append(changed, targetOf[site])
	}
	slices.Sort(unmatched)
	return changed, slices.Compact(unmatched)
}
