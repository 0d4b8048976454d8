package drift

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evals/pkg/bundle"
	"evals/pkg/drift/report"
	"evals/pkg/scan"
	"evals/pkg/yamldoc"
)

// Watch fingerprints a site from the call at its file_hint and line_hint, and reports whether it
// is now watched. Several sites may point at one call. Prompts that prompt_sources names are watched too.
// The caller stores the site.
func Watch(site *bundle.Site, result *scan.Result) bool {
	m := match(result, site.Fingerprints())
	var prints []bundle.Fingerprint
	var followed []string
	if i := atHint(m.units, site, false); i >= 0 {
		prints, followed = append(prints, m.units[i].fingerprint()), m.units[i][0].PromptSources
		Describe(site, m.units[i][0])
	}
	watchSources(site, result, followed)
	// A hint may point at the prompt, or at one of several calls: those that the site had stay its own.
	for _, old := range site.Fingerprints() {
		if now := m.find(old); now != nil && !slices.Contains(prints, now.fingerprint()) {
			prints = append(prints, now.fingerprint())
		}
	}
	setFingerprints(site, prints)
	return site.Watched()
}

// watchSources watches the site's prompt_sources in the files into which the scanner has not followed the call.
func watchSources(site *bundle.Site, result *scan.Result, followed []string) {
	site.Texts = nil
	for _, source := range site.PromptSources {
		file, number, _ := strings.Cut(source, ":")
		line, _ := strconv.Atoi(number)
		if slices.ContainsFunc(followed, func(other string) bool { return strings.HasPrefix(other, file+":") }) {
			continue
		}
		if text, ok := result.TextAt(file, line); ok && !slices.Contains(site.Texts, text) {
			site.Texts = append(site.Texts, text)
		}
	}
}

func setFingerprints(site *bundle.Site, prints []bundle.Fingerprint) {
	if site.Fingerprint, site.Merged = nil, nil; len(prints) > 0 {
		site.Fingerprint = &prints[0]
		site.Merged = append(site.Merged, prints[1:]...)
	}
}

// Describe copies to a site what only the scanner knows of its call.
func Describe(site *bundle.Site, found *scan.Site) {
	site.Function, site.Via, site.UserPrompt, site.WantsJSON = found.Function, found.Via, found.Prompt, found.WantsJSON
	if len(site.PromptSources) == 0 {
		site.PromptSources = found.PromptSources
	}
}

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
	report.Forget(tx)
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
			if old.Prompt != found.Fingerprint.Prompt && found.SystemPrompt != "" && found.Dispatch == nil {
				site.SystemPrompt = found.SystemPrompt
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
			text, exists = result.TextAt(text.File, text.Line)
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

// DismissedFile lists the calls that are not to become sites.
const DismissedFile = bundle.PipelineDir + "/dismissed.yaml"

type dismissals struct {
	Entries []dismissal `yaml:"dismissed"`
}

type dismissal struct {
	ID          string             `yaml:"id" json:"id"`
	Reason      string             `yaml:"reason" json:"reason"`
	Fingerprint bundle.Fingerprint `yaml:"fingerprint" json:"fingerprint"`
}

func readDismissals(r *bundle.Reader) (*dismissals, error) {
	doc, err := r.Doc(DismissedFile)
	if err != nil {
		return nil, err
	}
	list := &dismissals{}
	yamldoc.Decode(doc.Root, list)
	return list, nil
}

// Dismiss records that a site's calls are of no interest, so that they are never new again.
func Dismiss(tx *bundle.Tx, site *bundle.Site, reason string) error {
	for _, fingerprint := range site.Fingerprints() {
		if err := dismiss(tx, dismissal{site.ID, reason, fingerprint}); err != nil {
			return err
		}
	}
	return nil
}

func dismiss(tx *bundle.Tx, entry dismissal) error {
	doc, err := tx.Doc(DismissedFile)
	if err != nil {
		return err
	}
	node, err := yamldoc.From(entry)
	if err != nil {
		return err
	}
	if !yamldoc.IsList(yamldoc.Get(doc.Root, "dismissed")) {
		yamldoc.Set(doc.Root, "dismissed", yamldoc.List())
	}
	yamldoc.Append(yamldoc.Get(doc.Root, "dismissed"), node)
	tx.Changed(DismissedFile)
	return nil
}
