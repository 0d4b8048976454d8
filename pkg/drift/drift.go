// Package drift compares a bundle's sites with the source as it is now.
package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/bundle"
	"evals/pkg/drift/report"
	"evals/pkg/phrase"
	"evals/pkg/redact"
	"evals/pkg/scan"
)

// comparison is a bundle, a scan, and how they pair up.
type comparison struct {
	*matching
	b         *bundle.Bundle
	dismissed *dismissals
}

func compare(r *bundle.Reader, b *bundle.Bundle, result *scan.Result) (*comparison, error) {
	dismissed, err := readDismissals(r)
	if err != nil {
		return nil, err
	}
	var recorded []bundle.Fingerprint
	for _, site := range b.Sites {
		recorded = append(recorded, site.Fingerprints()...)
	}
	for _, entry := range dismissed.Entries {
		recorded = append(recorded, entry.Fingerprint)
	}
	c := &comparison{match(result, recorded), b, dismissed}
	// The call that a site without a fingerprint points at is not new.
	for _, site := range b.Sites {
		if i := atHint(c.units, site, true); i >= 0 && site.Fingerprints() == nil {
			c.claimed[i] = true
		}
	}
	return c, nil
}

// Compare lists the sites that are new, changed, removed or not watched.
func Compare(r *bundle.Reader, b *bundle.Bundle, result *scan.Result) (*report.Report, error) {
	c, err := compare(r, b, result)
	if err != nil {
		return nil, err
	}
	found := report.New()
	for _, site := range b.Sites {
		entry := report.Entry{ID: site.ID, File: site.FileHint, Line: site.LineHint, Function: site.Function}
		if !site.Watched() {
			entry.Reason = whyNotWatched(site)
			found.NotWatched = append(found.NotWatched, entry)
			continue
		}
		present := c.describeChanges(site, &entry) || site.Fingerprints() == nil
		for _, text := range site.Texts {
			if result.Holder(text) == "" {
				entry.Changes = append(entry.Changes, report.Change{What: "prompt", Detail: report.Entry{File: text.File, Line: text.Line}.Location()})
			}
		}
		switch entry.Graders = gradersOf(b, site.ID); {
		case !present:
			entry.Changes = nil
			found.Removed = append(found.Removed, entry)
		case entry.Changes != nil:
			found.Changed = append(found.Changed, entry)
		default:
			found.Unchanged++
		}
	}
	for _, candidate := range c.candidates() {
		found.New = append(found.New, report.Entry{ID: candidate.ID, File: candidate.File, Line: candidate.Line, Function: candidate.Function})
	}
	if found.Drifted() {
		found.Refresh = report.Refresh
	}
	return found, nil
}

func whyNotWatched(site *bundle.Site) string {
	switch {
	case site.Fingerprint != nil:
		return "its fingerprint was made by another version"
	case site.FileHint == "":
		return "it is known from traces only"
	}
	return "it has no fingerprint"
}

// describeChanges fills in the entry, and reports whether any of the site's locations is still there.
func (c *comparison) describeChanges(site *bundle.Site, entry *report.Entry) (present bool) {
	for _, old := range site.Fingerprints() {
		now := c.find(old)
		if now == nil {
			entry.Changes = append(entry.Changes, report.Change{What: "call", Detail: "one of its calls, in " + old.File + ", is gone"})
			continue
		}
		if !present {
			present, entry.File, entry.Line, entry.Function = true, now[0].File, now[0].Line, now[0].Function
		}
		entry.Changes = append(entry.Changes, changesBetween(old, now[0])...)
	}
	return present
}

const (
	maxPassages = 3
	maxQuoted   = 70
)

func changesBetween(old bundle.Fingerprint, site *scan.Site) (changes []report.Change) {
	now := site.Fingerprint
	if old.Prompt != now.Prompt {
		for _, passage := range site.Passages {
			if !strings.Contains(old.Parts, passage.Digest) && len(changes) < maxPassages {
				start := strings.Join(strings.Fields(redact.Text(passage.Text)), " ")
				changes = append(changes, report.Change{What: "prompt", Detail: fmt.Sprintf("%s:%d: %q", passage.File, passage.Line, phrase.Clip(start, maxQuoted))})
			}
		}
		if changes == nil {
			changes = []report.Change{{What: "prompt", Detail: "text was removed or reordered, or a slot was added"}}
		}
	}
	if old.Schema != now.Schema {
		changes = append(changes, report.Change{What: "schema", Detail: cmp.Or(site.Schema, "the output's format or the tools")})
	}
	for _, value := range [][3]string{{"model", old.Model, now.Model}, {"settings", old.Settings, now.Settings}} {
		if value[1] != value[2] {
			changes = append(changes, report.Change{What: value[0], Detail: cmp.Or(value[1], "not in the source") + " -> " + cmp.Or(value[2], "not in the source")})
		}
	}
	return changes
}

// gradersOf lists the graders of a site and of the chains that it is a step of.
func gradersOf(b *bundle.Bundle, site string) (ids []string) {
	graders := slices.Clone(b.GradersOf(site))
	for _, chain := range b.Chains {
		if slices.Contains(chain.CallSiteIDs, site) {
			graders = append(graders, b.GradersOf(chain.ID)...)
		}
	}
	for _, grader := range graders {
		ids = append(ids, grader.ID)
	}
	return ids
}
