package scan

import (
	"path"
	"slices"
	"strings"

	"evals/pkg/bundle"
	"evals/pkg/scan/syntax"
)

// minWatched is the length below which a string is more likely a key than a prompt.
const minWatched = 20

// TextAt fingerprints a prompt that someone has pointed at: the string on that line of a source
// file, or else the whole file. It reports false if the repository has no such file.
func (r *Result) TextAt(file string, line int) (bundle.WatchedText, bool) {
	whole, literals := r.textsIn(file)
	for _, literal := range literals {
		if line > 0 && literal.first-1 <= line && line <= literal.last {
			return bundle.WatchedText{File: file, Line: line, Digest: literal.digest}, true
		}
	}
	return bundle.WatchedText{File: file, Digest: whole}, whole != ""
}

// maxSearched bounds the files in which a moved text is looked for.
const maxSearched = 300

// Holder returns the file that holds a watched text now, or "" if it has changed or gone.
func (r *Result) Holder(text bundle.WatchedText) string {
	holds := func(file string) bool {
		whole, literals := r.textsIn(file)
		return whole == text.Digest || slices.ContainsFunc(literals, func(l literal) bool { return l.digest == text.Digest })
	}
	if holds(text.File) {
		return text.File
	}
	if r.project.Has(text.File) && text.Line == 0 {
		return ""
	}
	others := r.project.Near(text.File, func(file string) bool { return path.Ext(file) == path.Ext(text.File) })
	if i := slices.IndexFunc(others[:min(len(others), maxSearched)], holds); i >= 0 {
		return others[i]
	}
	return ""
}

type literal struct {
	first, last int
	digest      string
}

// textsIn digests a file. Of source code only the strings count.
func (r *Result) textsIn(file string) (whole string, literals []literal) {
	if !r.project.Has(file) {
		return "", nil
	}
	content, language := r.project.Text(file), syntax.LanguageOf(file)
	if language == nil {
		return digest(content, 12), nil
	}
	var all strings.Builder
	for _, found := range syntax.Parse(file, language, content).Literals() {
		if all.WriteString(found.Text); len(found.Text) >= minWatched {
			literals = append(literals, literal{found.First, found.Last, digest(found.Text, 12)})
		}
	}
	return digest(all.String(), 12), literals
}
