package task

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/pattern"
	"evals/pkg/base/redact"
	"evals/pkg/base/repofiles"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/source/syntax"
	"evals/pkg/suite/bundle"
)

// What a draft cites must exist: a line of the repository, or a sampled trace.
// The text that it only points at is copied from the source.

// place is a range of lines in the product's source. First is 0 for a whole file.
type place struct {
	file        string
	first, last int
}

func (p place) String() string {
	if p.first == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.first)
}

// span also gives the last line, if that is another.
func (p place) span() string {
	if p.last > p.first {
		return p.String() + "-" + strconv.Itoa(p.last)
	}
	return p.String()
}

var citation = pattern.Lazy(`^([^:\n]+)(?::(\d+)(?:[-–](\d+))?(?:[:,\s]|$)|: |$)`)

// citedTrace returns the id in "trace:ID: why", and "" for any other evidence.
func citedTrace(evidence string) string {
	rest, isTrace := strings.CutPrefix(evidence, "trace:")
	if !isTrace {
		return ""
	}
	id, _, _ := strings.Cut(strings.TrimSpace(rest), ": ")
	return id
}

// cite checks that "path:line: why" points at something in the repository.
func (d *draft) cite(node *yaml.Node, needLine bool) (place, bool) {
	if !yamldoc.IsText(node) {
		return place{}, false
	}
	text := strings.TrimPrefix(strings.TrimSpace(node.Value), filepath.ToSlash(d.Repo)+"/")
	match := citation().FindStringSubmatch(text)
	if match == nil || needLine && match[2] == "" {
		d.fail(node, "citation", "%s must start with a place in the repository, as in src/app.py:12", yamldoc.Describe(node))
		return place{}, false
	}
	where := place{file: path.Clean(strings.ReplaceAll(match[1], `\`, "/"))}
	where.first, _ = strconv.Atoi(match[2]) // absent is 0
	where.last, _ = strconv.Atoi(match[3])
	where.last = max(where.first, where.last)
	if match[2] == "" && filepath.IsLocal(where.file) && repofiles.IsDir(filepath.Join(d.Repo, where.file)) {
		return where, true
	}
	switch lines, err := d.lines(where.file); {
	case errors.Is(err, fs.ErrNotExist):
		d.fail(node, "citation", "there is no file %s in the repository; give its path from %s", where.file, d.Repo)
	case err != nil:
		d.fail(node, "citation", "%s cannot be cited: %v", where.file, err)
	case match[2] != "" && (where.first < 1 || where.last > len(lines)):
		d.fail(node, "citation", "%s has lines 1 to %d", where.file, len(lines))
	default:
		return where, true
	}
	return place{}, false
}

// lines reads a file of the repository. No path or link leads out of it.
func (d *draft) lines(file string) ([]string, error) {
	if lines, known := d.sources[file]; known {
		return lines, nil
	}
	root, err := os.OpenRoot(d.Repo)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := root.ReadFile(file)
	if err != nil {
		return nil, err
	}
	d.sources[file] = strings.Split(string(bytes.TrimSuffix(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\n"))), "\n")
	return d.sources[file], nil
}

// evidence checks a list of citations, which may name the sampled traces of the given sites. It reports whether any does.
func (d *draft) evidence(list []*yaml.Node, sites ...*bundle.Site) (traced bool) {
	for _, node := range list {
		id := citedTrace(yamldoc.Scalar(node))
		if id == "" {
			d.citeEvidence(node, true)
			continue
		}
		if known, err := d.hasTrace(sites, id); err != nil {
			d.fail(node, "citation", "trace %q cannot be looked up: %v", id, err)
		} else if !known {
			d.fail(node, "citation", "no trace %q is in the brief; write trace:ID: why, or cite a line of source", id)
		}
		traced = true
	}
	return traced
}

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
	return redact.Secrets(text)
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
