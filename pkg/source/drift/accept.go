package drift

import (
	"cmp"
	"fmt"
	"slices"

	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// Accept makes the source as it is now the baseline for the sites with these ids, or for all.
// A changed site gets a new fingerprint, a new one is dismissed, and a removed one keeps its
// graders but is no longer watched. A site that was not watched is, if the scanner sees its call.
// It returns the ids for which it did anything.
func Accept(tx *bundle.Tx, b *bundle.Bundle, result *scan.Result, ids []string) (accepted []string, err error) {
	c, err := compare(tx.Reader, b, result)
	if err != nil {
		return nil, err
	}
	candidates := c.candidates()
	for _, id := range ids {
		if b.Site(id) == nil && !slices.ContainsFunc(candidates, func(candidate Candidate) bool { return candidate.ID == id }) {
			return nil, UnknownError(id)
		}
	}
	chosen := func(id string) bool { return len(ids) == 0 || slices.Contains(ids, id) }
	for _, site := range b.Sites {
		if !chosen(site.ID) {
			continue
		}
		if c.accept(site, result) {
			accepted = append(accepted, site.ID)
		}
		if err := putSite(tx, site); err != nil {
			return nil, err
		}
	}
	for _, candidate := range candidates {
		if chosen(candidate.ID) {
			accepted = append(accepted, candidate.ID)
			if err := dismiss(tx, dismissal{candidate.ID, "accepted without graders", candidate.Fingerprint}); err != nil {
				return nil, err
			}
		}
	}
	ForgetReport(tx)
	return accepted, nil
}

// UnknownError is an id that is neither a site's nor a new call's.
type UnknownError string

func (e UnknownError) Error() string {
	return fmt.Sprintf("no call site has the id %q; 'evals drift' lists the ids", string(e))
}

// accept brings a site up to date with its calls, and reports whether it had drifted or is newly watched.
func (c *comparison) accept(site *bundle.Site, result *scan.Result) bool {
	if !site.Watched() {
		return Watch(site, result)
	}
	var prints []bundle.Fingerprint
	drifted := false
	for _, old := range site.Fingerprints() {
		now := c.find(old)
		if drifted = drifted || now == nil || !sameContent(old, now.fingerprint()); now == nil {
			continue
		}
		if found := now[0]; prints == nil {
			site.FileHint, site.LineHint, site.SurroundingCode = found.File, found.Line, found.Excerpt
			// A branch of a split has a prompt of its own, which the whole location's must not replace.
			if old.Prompt != found.Fingerprint.Prompt && found.Dispatch == nil {
				site.SystemPrompt, site.UserPrompt = cmp.Or(found.SystemPrompt, site.SystemPrompt), cmp.Or(found.Prompt, site.UserPrompt)
			}
			if old.Model != found.Fingerprint.Model {
				site.Model = found.Model
			}
			if site.Texts == nil { // or else they are discovery's
				site.PromptSources = nil
			}
			Describe(site, found)
		}
		prints = append(prints, now.fingerprint())
	}
	setFingerprints(site, prints)
	var texts []bundle.WatchedText
	for _, text := range site.Texts {
		exists := true
		if holder := result.Holder(text); holder != "" {
			text.File = holder
		} else {
			drifted = true
			text, exists = result.Successor(text)
		}
		if exists {
			texts = append(texts, text)
		}
	}
	site.Texts = texts
	return drifted
}

// putSite stores a site, and keeps the lock in step if it vouched for the file.
func putSite(tx *bundle.Tx, site *bundle.Site) error {
	lock, err := tx.Lock()
	if err != nil {
		return err
	}
	vouched := lock.Recorded(site.File) == tx.HashOf(site.File)
	if err := tx.Put(site); err != nil {
		return err
	}
	if vouched {
		lock.Record(site.File, tx.HashOf(site.File))
	}
	return nil
}
