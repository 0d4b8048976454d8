package ingest

import (
	"slices"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// Each gives every call, unredacted, with its site, or with nil if an import would make a new site of it. It writes nothing.
func (i *Imported) Each(b *bundle.Bundle, visit func(*llm.Call, *bundle.Site) error) error {
	matcher := NewMatcher(b.Sites)
	var bound []*target // found only if a call needs more than its own text to tell its site
	return i.set.Fetch(i.set.Calls, func(summary *telemetry.Summary, c *llm.Call) (err error) {
		if site := matcher.Match(c); site != nil {
			return visit(c, site)
		}
		if bound == nil {
			if bound, err = i.existingTargets(b); err != nil {
				return err
			}
		}
		for _, t := range bound {
			if _, found := slices.BinarySearchFunc(t.calls, summary, byKey); found {
				return visit(c, t.Site)
			}
		}
		return visit(c, nil)
	})
}

// existingTargets returns those of the bundle's sites that an import would give calls to. It is not nil.
func (i *Imported) existingTargets(b *bundle.Bundle) ([]*target, error) {
	reader, err := bundle.Open(b.Dir)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	copies, originals := make([]*bundle.Site, len(b.Sites)), map[string]*bundle.Site{}
	for n, site := range b.Sites { // binding adds to ImportedAs
		copies[n], originals[site.ID] = new(*site), site
		copies[n].ImportedAs = slices.Clip(site.ImportedAs)
	}
	binder, err := i.newBinder(reader, copies)
	if err == nil {
		err = binder.bindAll()
	}
	if err != nil {
		return nil, err
	}
	bound := []*target{}
	for _, t := range binder.sorted() {
		if !t.isNew && len(t.calls) > 0 {
			slices.SortFunc(t.calls, byKey)
			bound = append(bound, &target{Site: originals[t.ID], calls: t.calls})
		}
	}
	return bound, nil
}
