package task

import (
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/source/drift"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// Drift compares the source with the bundle. With no fingerprint to compare, it does not scan.
func (snap *Snapshot) Drift() (*drift.Report, error) {
	if !slices.ContainsFunc(snap.Sites, (*bundle.Site).Watched) {
		return drift.NewReport(), nil
	}
	source, err := snap.Scan()
	if err != nil {
		return nil, err
	}
	return drift.Compare(snap.Files, snap.Bundle, source)
}

func DriftLines(found *drift.Report) []string {
	return slices.Concat(
		lists.Map(found.Changed, func(s drift.Entry) string { return s.ID + " has changed: " + s.Summary() + " (" + s.Location() + ")" }),
		lists.Map(found.New, func(s drift.Entry) string { return s.ID + " is new (" + s.Location() + ")" }),
		lists.Map(found.Removed, func(s drift.Entry) string { return s.ID + " is no longer in the source" }),
	)
}

// rereadPrompts brings up to date the sites that are about to be analysed again.
// They keep their fingerprints, and so stay drifted, until that has happened.
func (c *Changes) rereadPrompts(source *scan.Result) {
	sites := lists.Filter(c.Sites, func(s *bundle.Site) bool { return c.mustRedo(Task{Site, s.ID}) && s.Watched() })
	if len(sites) == 0 {
		return
	}
	c.Do(func(tx *bundle.Tx) error {
		return drift.Reread(tx, c.Bundle, source, lists.Map(sites, SiteID))
	})
	for _, site := range sites {
		before := site.Scanned
		c.Update(site, func() { site.Fingerprint, site.Merged, site.Texts = before.Fingerprint, before.Merged, before.Texts })
	}
}

// acceptDrift makes the source as it is now the baseline of a site. Its prompt stays as discovery confirmed it.
func (c *Changes) acceptDrift(site *bundle.Site, source *scan.Result) {
	prompt := site.SystemPrompt
	c.Do(func(tx *bundle.Tx) error {
		_, err := drift.Accept(tx, c.Bundle, source, []string{site.ID})
		return err
	})
	c.Update(site, func() { site.SystemPrompt = prompt })
}
