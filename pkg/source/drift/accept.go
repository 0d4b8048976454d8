package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// Accepted is a site or a new call for which Accept did anything. Note goes on from its id, and says what the user may not expect.
type Accepted struct{ ID, Note string }

// Accept makes the source as it is now the baseline for the sites with these ids, and writes no other.
// A changed site gets a new fingerprint, a new one is dismissed, and a removed one keeps its graders but is no longer watched.
// With no ids, it takes all that have drifted, moved or are not watched; if none has drifted, those that are partly watched too.
func Accept(tx *bundle.Tx, b *bundle.Bundle, result *scan.Result, ids []string) (accepted []Accepted, err error) {
	c, err := compare(tx.Reader, b, result)
	if err != nil {
		return nil, err
	}
	candidates, moves, all := c.candidates(), c.moves(), len(ids) == 0
	for _, id := range ids {
		if b.Site(id) == nil && !slices.ContainsFunc(candidates, func(candidate Candidate) bool { return candidate.ID == id }) {
			return nil, UnknownError(id)
		}
	}
	quiet := len(candidates) == 0 && !slices.ContainsFunc(b.Sites, c.hasDrifted)
	for _, site := range b.Sites {
		if !all && !slices.Contains(ids, site.ID) {
			continue
		}
		note, changed := "", false
		switch {
		case !site.Watched(), c.isOutOfSight(site):
			changed = Watch(site, result)
		case c.hasDrifted(site), c.hasMoved(site), isPartlyWatched(site) && (quiet || !all):
			note, changed = c.accept(site), true
		}
		if err := putSite(tx, site); err != nil {
			return nil, err
		}
		if followed, err := follow(tx, citingOfSite(b, site), moves); err != nil {
			return nil, err
		} else if changed || followed {
			accepted = append(accepted, Accepted{site.ID, note})
		}
	}
	for _, candidate := range candidates {
		if all || slices.Contains(ids, candidate.ID) {
			file, err := dismiss(tx, Dismissal{ID: candidate.ID, Reason: "accepted without graders", Fingerprint: candidate.Fingerprint})
			if err != nil {
				return nil, err
			}
			accepted = append(accepted, Accepted{candidate.ID, fmt.Sprintf("is a new call and will have no graders. To give it some, delete %s and run %s.", tx.Path(file), RefreshCommand)})
		}
	}
	if all {
		_, err = follow(tx, citingOfShared(b), moves)
	}
	return accepted, err
}

// Reread is Accept for sites that are about to be analysed again: it takes the scanner's reading of a prompt that has changed.
func Reread(tx *bundle.Tx, b *bundle.Bundle, result *scan.Result, ids []string) error {
	c, err := compare(tx.Reader, b, result)
	if err != nil {
		return err
	}
	for _, site := range b.Sites {
		if !slices.Contains(ids, site.ID) || site.Fingerprints() == nil {
			continue
		}
		// A branch of a split has a prompt of its own, which the whole location's must not replace.
		if now := c.find(*site.Fingerprint); now != nil && c.hasNewPrompt(*site.Fingerprint) && now[0].Dispatch == nil {
			site.SystemPrompt, site.UserPrompt = cmp.Or(now[0].SystemPrompt, site.SystemPrompt), cmp.Or(now[0].Prompt, site.UserPrompt)
		}
	}
	_, err = Accept(tx, b, result, ids)
	return err
}

// UnknownError is an id that is neither a site's nor a new call's.
type UnknownError string

func (e UnknownError) Error() string {
	return fmt.Sprintf("no call site has the id %q; 'evals drift' lists the ids", string(e))
}

func (c *comparison) hasDrifted(site *bundle.Site) bool {
	entry, present := c.entryOf(site)
	return !present && !c.isOutOfSight(site) || present && entry.Changes != nil
}

// hasMoved reports whether a call or a watched text is in another file. Other lines in the same file are not worth a write.
func (c *comparison) hasMoved(site *bundle.Site) bool {
	return slices.ContainsFunc(site.Fingerprints(), func(old bundle.Fingerprint) bool {
		return !c.intact[identity(old)] && c.find(old).fingerprint().File != old.File
	}) || slices.ContainsFunc(site.Texts, func(text bundle.WatchedText) bool { return c.result.Holder(text) != text.File })
}

func (c *comparison) hasNewPrompt(old bundle.Fingerprint) bool {
	return !c.intact[identity(old)] && old.Prompt != c.find(old).like(old).Prompt
}

// accept brings a watched site up to date with its calls.
func (c *comparison) accept(site *bundle.Site) (note string) {
	var prints []bundle.Fingerprint
	for _, old := range site.Fingerprints() {
		if c.find(old) != nil && prints == nil && !c.intact[identity(old)] {
			note = c.update(site, old)
		}
		prints = append(prints, c.successors(old)...)
	}
	if prints == nil && site.Fingerprints() != nil {
		note, site.Texts = "is no longer in the source. It keeps its graders, and is not watched.", nil
	}
	setFingerprints(site, prints)
	var texts []bundle.WatchedText
	for _, text := range site.Texts {
		exists := true
		if holder := c.result.Holder(text); holder != "" {
			text.File = holder
		} else {
			text, exists = c.result.Successor(text)
			note = cmp.Or(note, keptPrompt)
		}
		if exists {
			texts = append(texts, text)
		}
	}
	site.Texts = texts
	return note
}

const keptPrompt = "keeps the prompt that was written for it. If that is now out of date, edit system_prompt and user_prompt in its file."

// update takes a site's place from the scanner, and its prompts and model only where they were the scanner's.
func (c *comparison) update(site *bundle.Site, old bundle.Fingerprint) (note string) {
	found, now := c.find(old)[0], c.find(old).like(old)
	site.FileHint, site.LineHint, site.SurroundingCode = found.File, found.Line, found.Excerpt
	if old.Prompt != now.Prompt {
		both := site.SystemPrompt + site.UserPrompt
		for _, field := range []struct {
			stored           *string
			digest, nowReads string
		}{{&site.SystemPrompt, old.System, found.SystemPrompt}, {&site.UserPrompt, old.User, found.Prompt}} {
			switch stored := *field.stored; {
			case site.Provisional || wasScanned(old, stored, both, field.digest):
				*field.stored = field.nowReads
			case stored != "" && (field.digest == "" || field.digest != scan.PromptDigest(field.nowReads)):
				note = keptPrompt
			}
		}
	}
	before, after := strings.Split(old.Model, ", "), strings.Split(now.Model, ", ")
	added := slices.DeleteFunc(slices.Clone(after), func(model string) bool { return slices.Contains(before, model) })
	if len(added) == 1 && (site.Provisional && site.Model == "" || slices.Contains(before, site.Model) && !slices.Contains(after, site.Model)) {
		site.Model = added[0]
	}
	if site.Provisional {
		site.PromptSources = nil
	}
	Describe(site, found)
	return note
}

// wasScanned reports whether a stored prompt is, word for word, what the scanner had read.
func wasScanned(old bundle.Fingerprint, stored, both, digest string) bool {
	if old.Version == bundle.FirstFingerprintVersion {
		return scan.FirstHolds(old, stored) || scan.FirstHolds(old, both)
	}
	return scan.PromptDigest(stored) == digest
}

// putSite stores a site, and keeps the lock in step if it vouched for the file.
func putSite(tx *bundle.Tx, site *bundle.Site) error {
	return keepLocked(tx, site.File, func() error { return tx.Put(site) })
}

func keepLocked(tx *bundle.Tx, file string, write func() error) error {
	lock, err := tx.Lock()
	if err != nil {
		return err
	}
	vouched := lock.Recorded(file) == tx.HashOf(file)
	if err := write(); err != nil {
		return err
	}
	if vouched {
		lock.Record(file, tx.HashOf(file))
	}
	return nil
}
