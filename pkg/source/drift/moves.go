package drift

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/repofiles"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// citing is a record, with those of its fields that name a file: "path", "path:line: why" or "wrapper (path:line)".
type citing struct {
	record bundle.Record
	file   string
	fields []*string
}

func each(lists ...[]string) (fields []*string) {
	for _, list := range lists {
		for i := range list {
			fields = append(fields, &list[i])
		}
	}
	return fields
}

func citingOfSite(b *bundle.Bundle, site *bundle.Site) []citing {
	fields := append(each(site.PromptSources, site.Via), &site.FileHint)
	for _, bug := range site.ProductBugs {
		fields = append(fields, each(bug.Evidence)...)
	}
	return append(citingOfFailures(b, site.ID), citing{site, site.File, fields})
}

func citingOfFailures(b *bundle.Bundle, owner string) (records []citing) {
	for _, failure := range b.FailureModesOf(owner) {
		records = append(records, citing{failure, failure.File, each(failure.Evidence)})
	}
	return records
}

// citingOfShared lists the records that belong to no one site.
func citingOfShared(b *bundle.Bundle) (records []citing) {
	for _, chain := range b.Chains {
		records = append(records, citingOfFailures(b, chain.ID)...)
	}
	for _, invariant := range b.Invariants {
		records = append(records, citing{invariant, invariant.File, each(invariant.Evidence)})
	}
	if profile := b.Profile; profile != nil {
		var fields []*string
		for i := range profile.DataSensitivity {
			fields = append(fields, &profile.DataSensitivity[i].Evidence)
		}
		for i := range profile.RegulatoryContext {
			fields = append(fields, &profile.RegulatoryContext[i].Evidence)
		}
		for i := range profile.BrandVoiceSignals {
			fields = append(fields, &profile.BrandVoiceSignals[i].Evidence)
		}
		records = append(records, citing{profile, profile.File, fields})
	}
	return records
}

// citedFile is the path that a field names, or "".
func citedFile(field string) string {
	if name, place, isVia := strings.Cut(field, " ("); isVia && !strings.ContainsAny(name, ": ") {
		field = place
	}
	if file, _, _ := strings.Cut(field, ":"); path.Ext(file) != "" && filepath.IsLocal(file) {
		return file
	}
	return ""
}

// moves finds the new path of each cited file that is gone.
func (c *comparison) moves() map[string]string {
	records := citingOfShared(c.b)
	known := map[string]string{} // where the calls and texts of a file have gone
	for _, site := range c.b.Sites {
		records = append(records, citingOfSite(c.b, site)...)
		for _, text := range site.Texts {
			if !c.result.Has(text.File) {
				known[text.File] = c.result.Holder(text)
			}
		}
		for _, old := range site.Fingerprints() {
			if now := c.find(old); now != nil && !c.intact[identity(old)] {
				known[old.File] = now.fingerprint().File
				c.promptMoves(site, now[0], known)
			}
		}
	}
	maps.DeleteFunc(known, func(from, to string) bool { return to == "" || c.result.Has(from) })
	moves, seen := map[string]string{}, map[string]bool{"": true}
	for _, record := range records {
		for _, field := range record.fields {
			file := citedFile(*field)
			if seen[file] {
				continue
			}
			seen[file] = true
			if _, err := os.Lstat(filepath.Join(c.result.Dir(), file)); err == nil {
				continue
			}
			if to := c.whereIs(file, known); to != "" {
				moves[file] = to
			}
		}
	}
	return moves
}

// whereIs finds a file that is gone: as git has seen it renamed, or where its calls and prompts are, or where its neighbours went.
func (c *comparison) whereIs(file string, known map[string]string) string {
	if to := cmp.Or(repofiles.RenamedTo(c.result.Dir(), file), known[file]); to != "" {
		return to
	}
	for _, from := range slices.Sorted(maps.Keys(known)) {
		for from, to := path.Dir(from), path.Dir(known[from]); from != to; from, to = path.Dir(from), path.Dir(to) {
			if rest, below := strings.CutPrefix(file, strings.TrimPrefix(from+"/", "./")); below && c.result.Has(path.Join(to, rest)) {
				return path.Join(to, rest)
			}
			if path.Base(from) != path.Base(to) {
				break
			}
		}
	}
	return ""
}

// promptMoves pairs the files of a site's prompt that are gone with those from which it now comes.
func (c *comparison) promptMoves(site *bundle.Site, now *scan.Site, known map[string]string) {
	cited := lists.Unique(lists.Map(site.PromptSources, citedFile))
	gone := lists.Filter(cited, func(file string) bool { return !c.result.Has(file) && file != site.Fingerprint.File })
	added := lists.Filter(lists.Unique(lists.Map(now.PromptSources, citedFile)), func(file string) bool { return !slices.Contains(cited, file) && file != now.File })
	for _, file := range gone {
		for _, other := range added {
			if path.Base(file) == path.Base(other) || len(gone) == 1 && len(added) == 1 {
				known[file] = other
			}
		}
	}
}

// followSite gives the site's records the new paths, and reports whether any had an old one.
func followSite(tx *bundle.Tx, b *bundle.Bundle, site *bundle.Site, moves map[string]string) (bool, error) {
	return follow(tx, citingOfSite(b, site), moves)
}

func followShared(tx *bundle.Tx, b *bundle.Bundle, moves map[string]string) error {
	_, err := follow(tx, citingOfShared(b), moves)
	return err
}

func follow(tx *bundle.Tx, records []citing, moves map[string]string) (followed bool, err error) {
	for _, r := range records {
		stale := slices.DeleteFunc(r.fields, func(field *string) bool { return moves[citedFile(*field)] == "" })
		if len(stale) == 0 {
			continue
		}
		rewrite := func() {
			for _, field := range stale {
				*field = strings.Replace(*field, citedFile(*field), moves[citedFile(*field)], 1)
			}
		}
		followed, err = true, errors.Join(err, keepLocked(tx, r.file, func() error {
			if authored, ok := r.record.(bundle.Authored); ok {
				return tx.Revise(authored, rewrite)
			}
			rewrite()
			return tx.Put(r.record)
		}))
	}
	return followed, err
}
