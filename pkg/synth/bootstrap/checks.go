package bootstrap

import (
	"regexp"
	"slices"
	"sync"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
)

// author is what _meta says wrote a ready-made check.
const author = "ready-made"

// AddReadyMade gives every site the checks of the engaged packs that it lacks.
func AddReadyMade(tx *bundle.Tx, b *bundle.Bundle) error { return addChecks(tx, b, false) }

// addChecks adds ready-made checks. Until the user has chosen packs, it may engage those that have any.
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
	usable := slices.DeleteFunc(slices.Clone(packs), func(p *pack.Pack) bool { return !engage && !b.Engaged(p.ID) })
	var contributing []string
	for _, site := range b.Sites {
		if site.Skipped {
			continue
		}
		for _, ready := range usable.ReadyMade(pack.Facts{Site: site, WantsJSON: wantsJSON(site)}) {
			failure, grader := &ready.FailureMode, &ready.Grader
			// The lock keeps the id of one that a person has deleted.
			if _, known := lock.Authored[failure.ID]; known || b.FailureMode(failure.ID) != nil || b.Dimension(failure.ID) != nil || b.Grader(grader.ID) != nil {
				continue
			}
			grader.Meta = &bundle.GraderMeta{
				Author: author, SynthesizedAt: tx.Stamp(), AuthorContractVersion: bundle.AuthorContractVersion,
				SynthInputsDigest: bundle.Hash([]byte(grader.ID + grader.CheckWhen + grader.Check))[:16],
			}
			if err := tx.PutAuthored(failure); err != nil {
				return err
			}
			if err := tx.PutAuthored(grader); err != nil {
				return err
			}
			if id := failure.PackIDs[0]; !b.Engaged(id) && !slices.Contains(contributing, id) {
				contributing = append(contributing, id)
			}
		}
	}
	return engagePacks(tx, b, packs, contributing)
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

var asksForJSON = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[.\n:!-] *|\b(must|should|always|please|and|only) +)(respond|reply|answer|return|output)( +(your|the|only|exactly|strictly|just|with|in|as|an?|one|single|valid|raw|pure|response|answer|results?|output|following))* +json\b`)
})

// wantsJSON reports whether the call sets a JSON mode, or its prompt plainly asks for nothing else.
func wantsJSON(site *bundle.Site) bool {
	return site.WantsJSON || site.Dispatch == nil && asksForJSON().MatchString(site.SystemPrompt+"\n"+site.UserPrompt)
}
