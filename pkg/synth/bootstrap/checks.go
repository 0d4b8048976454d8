package bootstrap

import (
	"cmp"
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dataset"
	"evals/pkg/suite/pack"
)

// AddReadyMade gives the bundle the checks of the engaged packs that it lacks.
func AddReadyMade(tx *bundle.Tx, b *bundle.Bundle) error { return addChecks(tx, b, false) }

// addChecks stores ready-made checks, and fits the sites to them. Until the user has chosen packs, it may engage those that have any.
func addChecks(tx *bundle.Tx, b *bundle.Bundle, engage bool) error {
	packs, err := pack.Load(tx.Dir)
	if err != nil {
		return err
	}
	if err := tx.Adopt(b); err != nil {
		return err
	}
	lock, err := tx.Lock()
	if err != nil {
		return err
	}
	// The lock keeps the id of one that a person has deleted.
	fresh := lists.Filter(pack.Set(lists.Filter(packs, func(p *pack.Pack) bool { return engage || b.Engaged(p.ID) })).Checks(), func(ready *bundle.ReadyCheck) bool {
		return lock.Authored[ready.AuthoredID()] == "" && !slices.ContainsFunc(b.ReadyChecks, func(old *bundle.ReadyCheck) bool { return old.Name == ready.Name })
	})
	sites := lists.Filter(b.Sites, (*bundle.Site).WritesText)
	fits := map[*bundle.Site]bundle.Fit{}
	for _, site := range sites {
		calls, _ := dataset.Read(tx.Reader, site) // a damaged dataset teaches nothing, and run reports it
		fits[site] = pack.FitOf(site, calls...)
	}
	lacking := func(site *bundle.Site) bool {
		fit := fits[site]
		return slices.ContainsFunc(fresh, func(ready *bundle.ReadyCheck) bool { return ready.Suits(fit) && lacks(b, lock, site, ready) })
	}
	if !slices.ContainsFunc(sites, lacking) {
		fresh = nil // every site has copies of its own, as in an older bundle
	}
	for _, site := range sites {
		if err := fitSite(tx, b, lock, site, fits[site], fresh); err != nil {
			return err
		}
	}
	var contributing []string
	for _, ready := range fresh {
		if err := tx.PutAuthored(ready); err != nil {
			return err
		}
		if !b.Engaged(ready.Pack) {
			contributing = append(contributing, ready.Pack)
		}
	}
	return engagePacks(tx, b, packs, lists.Unique(contributing))
}

// lacks reports whether the site has never had the check.
func lacks(b *bundle.Bundle, lock *bundle.Lock, site *bundle.Site, ready *bundle.ReadyCheck) bool {
	id := bundle.ChildID(site.ID, ready.Name)
	return lock.Authored[id] == "" && b.FailureMode(id) == nil && b.Dimension(id) == nil
}

// fitSite records the traits by which the site gets a check that it lacks. It changes no figure that the site has.
func fitSite(tx *bundle.Tx, b *bundle.Bundle, lock *bundle.Lock, site *bundle.Site, found bundle.Fit, fresh []*bundle.ReadyCheck) error {
	changed := false
	for _, ready := range slices.Concat(b.ReadyChecks, fresh) {
		if ready.Suits(site.Fit) || !ready.Suits(found) || !lacks(b, lock, site, ready) {
			continue
		}
		changed = true
		for _, trait := range ready.ForSitesWith {
			switch trait {
			case "json":
				site.Fit.JSON = true
			case "prose":
				site.Fit.Prose = true
			case "copies":
				site.Fit.Copies = true
			case "filled":
				site.Fit.Filled = found.Filled
			case "latency":
				site.Fit.LatencyMS = cmp.Or(site.Fit.LatencyMS, found.LatencyMS)
			case "tokens":
				site.Fit.TokensOut = cmp.Or(site.Fit.TokensOut, found.TokensOut)
			}
		}
	}
	for _, ready := range fresh {
		if id := bundle.ChildID(site.ID, ready.Name); ready.Suits(site.Fit) && lock.Authored[id] != "" && b.FailureMode(id) == nil && b.Dimension(id) == nil {
			changed = true
			site.Fit.Except(ready.Name, bundle.Exception{Disabled: "This site's copy was deleted."})
		}
	}
	if !changed {
		return nil
	}
	return tx.Put(site)
}

// engagePacks adds packs to packs.yaml, with those that they depend on.
func engagePacks(tx *bundle.Tx, b *bundle.Bundle, packs pack.Set, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	entries, err := packs.Resolve(pack.Selection{Recommended: ids})
	if err != nil {
		return err
	}
	for i := 0; i < len(ids); i++ {
		for _, id := range packs.Get(ids[i]).Dependencies {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	for _, entry := range entries {
		if slices.Contains(ids, entry.ID) && !b.Engaged(entry.ID) {
			if err := tx.Put(&entry); err != nil {
				return err
			}
		}
	}
	return nil
}
