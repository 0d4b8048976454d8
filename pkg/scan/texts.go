package scan

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"evals/pkg/bundle"
	"evals/pkg/scan/syntax"
)

// maxWatchedLines keeps a wide citation from filling a site's file with digests.
const maxWatchedLines = 40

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

// TextsAt fingerprints what someone has cited and the followed passages leave out: the strings on
// those lines, or else the lines of code or the lone setting themselves, or else the whole file. first is 0 for the whole file.
func (r *Result) TextsAt(file string, first, last int, followed []Passage) (texts []bundle.WatchedText) {
	whole, literals := r.textsIn(file)
	isFollowed := func(first, last int) bool {
		return slices.ContainsFunc(followed, func(p Passage) bool { return p.File == file && first <= p.Line && p.Line <= last })
	}
	partlyFollowed, holdsStrings := isFollowed(0, math.MaxInt), false
	if first == 0 && partlyFollowed {
		first, last = 1, math.MaxInt
	}
	for _, literal := range literals {
		if first > 0 && literal.first-1 <= last && first <= literal.last {
			if holdsStrings = true; !isFollowed(literal.first, literal.last) {
				texts = append(texts, bundle.WatchedText{File: file, Line: literal.first, Digest: literal.digest})
			}
			if literal.last >= last {
				break
			}
		}
	}
	switch lines := r.lineDigests(file); {
	case holdsStrings || whole == "" && first == 0 || isFollowed(first, last):
	case first > 0 && syntax.LanguageOf(file) != nil, first > 1 && first == last:
		for line := first; line <= min(last, len(lines), first+maxWatchedLines); line++ {
			if lines[line-1] != "" {
				texts = append(texts, bundle.WatchedText{File: file, Line: line, Digest: lines[line-1]})
			}
		}
	case whole != "" && !partlyFollowed:
		texts = append(texts, bundle.WatchedText{File: file, Digest: whole})
	}
	return texts
}

// lineDigests leaves out quotes and punctuation, which a formatter may change.
func (r *Result) lineDigests(file string) (digests []string) {
	if r.project.Has(file) {
		for line := range strings.Lines(r.project.Text(file)) {
			words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			digests = append(digests, digest(strings.Join(words, "."), 12))
		}
	}
	return digests
}

// maxSearched bounds the files in which a moved text is looked for.
const maxSearched = 300

// Holder returns the file that holds a watched text now, or "" if it has changed or gone.
func (r *Result) Holder(text bundle.WatchedText) string {
	holds := func(file string) bool {
		whole, literals := r.textsIn(file)
		return whole == text.Digest || slices.ContainsFunc(literals, func(l literal) bool { return l.digest == text.Digest })
	}
	if holds(text.File) || text.Line > 0 && slices.Contains(r.lineDigests(text.File), text.Digest) {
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
