package task

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/bootstrap"
)

// Discovery teaches the scanner: it is shown what the scan left unexplained, and hands in the repository's own idioms.

// Scan reads the product's source with the bundle's idioms, and with these.
func (snap *Snapshot) Scan(more ...bundle.Idiom) (*scan.Result, error) {
	idioms, err := snap.Files.Idioms()
	if err != nil {
		return nil, err
	}
	return scan.Scan(snap.Repo, lists.Unique(append(idioms, more...)))
}

// leads tells a first discovery where the scanner may have missed a site.
func (b *briefing) leads(idioms []bundle.Idiom) error {
	source, err := scan.List(b.Repo, idioms)
	if err != nil {
		return err
	}
	const most = 60
	list := func(heading string, lines []string) {
		if len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("and %d more, which you must search for", len(lines)-most))
		}
		b.facts(heading, lines)
	}
	leads := source.Leads()
	list("Lead: wrappers, and how many callers the scanner found for each", leads.Wrappers)
	list("Lead: texts that look like prompts and reach no candidate", leads.Prompts)
	list("Lead: what looks like a library's call or a model's endpoint, and is no candidate", leads.Calls)
	b.facts("Lead: files in languages that the scanner cannot read", source.Unread)
	return nil
}

func (d *draft) idioms() []bundle.Idiom {
	return lists.Map(items(d.root, "idioms"), func(node *yaml.Node) bundle.Idiom {
		idiom, problems := bundle.ReadIdiom(d.file, node)
		if where, ok := d.cite(yamldoc.Get(node, "in"), false); ok {
			idiom.In = where.file
		}
		d.problems = append(d.problems, problems...)
		return idiom
	})
}

// checkIdiomsUsed refuses an idiom that finds nothing, as its author believes that it will.
func (d *draft) checkIdiomsUsed(source *scan.Result, taught []bundle.Idiom) {
	for i, node := range items(d.root, "idioms") {
		switch idiom := taught[i]; {
		case idiom.Name() == "" || !slices.Contains(source.UnusedIdioms, idiom):
		case idiom.Wrapper != "":
			d.fail(node, "idiom", "the scanner finds no caller of %s; give it as a request, spelled as its callers spell it, or leave it out and list those callers as sites", idiom.Wrapper)
		default:
			d.fail(node, "idiom", "the scanner finds no call spelled %s; correct it, or leave it out and list those calls as sites", idiom.Request)
		}
	}
}

// isWrapperNow reports whether a candidate from the source is no site under the new idioms.
func isWrapperNow(candidate *bundle.Site, source *scan.Result) bool {
	return candidate.Fingerprint != nil && candidate.SampleCount == 0 && !slices.ContainsFunc(source.CallSites, func(found *scan.Site) bool {
		return found.File == candidate.FileHint && found.Function == candidate.Function
	})
}

// teach stores the idioms. The other calls that they reveal become candidates, which keeps discovery open.
func (c *Changes) teach(idioms []bundle.Idiom, source *scan.Result) {
	if len(idioms) == 0 {
		return
	}
	for _, idiom := range idioms {
		c.Do(func(tx *bundle.Tx) error { return tx.PutIdiom(idiom) })
	}
	c.Do(func(tx *bundle.Tx) error { return bootstrap.AddSites(tx, c.Bundle, source) })
	c.Then(func(c *Changes) {
		if count := lists.Count(c.Sites, IsProvisional); count > 0 {
			c.Show("With those idioms the scanner found %s.", words.Count(count, "more call"))
		}
	})
}
