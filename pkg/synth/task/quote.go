package task

import (
	"path"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/redact"
	"evals/pkg/base/words"
	"evals/pkg/source/syntax"
	"evals/pkg/suite/bundle"
)

// Copying from the product's source what a draft only points at.

// quotePrompt joins the cited pieces, and adds their places to the site's prompt sources.
func (d *draft) quotePrompt(site *bundle.Site, pieces []*yaml.Node) string {
	var texts []string
	for _, piece := range pieces {
		if where, ok := d.cite(piece, false); ok {
			texts = append(texts, d.quotable(piece, where.file, d.promptAt(where)))
			site.PromptSources = append(site.PromptSources, where.span())
		}
	}
	return strings.Join(texts, "\n\n")
}

// quotable returns source text in a form that may be committed.
func (d *draft) quotable(node *yaml.Node, file, text string) string {
	if strings.HasPrefix(path.Base(file), ".env") {
		d.fail(node, "citation", "%s may hold secrets, and cannot be quoted", file)
	}
	return redact.Text(text)
}

// promptAt copies a prompt out of the repository: the lines of a template, or the sentences in the strings of source code.
func (d *draft) promptAt(where place) string {
	all, _ := d.lines(where.file) // a folder has none
	if where.first == 0 {
		where.first, where.last = 1, len(all)
	}
	var texts []string
	if language := syntax.LanguageOf(where.file); language != nil {
		for _, literal := range syntax.Parse(where.file, language, strings.Join(all, "\n")).Literals() {
			if where.first <= literal.First && literal.First <= where.last && strings.Contains(literal.Pattern, " ") {
				if last := len(texts) - 1; last >= 0 && strings.TrimRight(texts[last], " \n") != texts[last] {
					texts[last] += literal.Pattern // one text, written in pieces
				} else {
					texts = append(texts, literal.Pattern)
				}
			}
		}
	}
	if len(texts) == 0 {
		texts = all[where.first-1 : where.last]
	}
	return words.Clip(strings.TrimSpace(strings.Join(texts, "\n")), 64<<10)
}
