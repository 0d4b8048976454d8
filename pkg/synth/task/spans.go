package task

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/lists"
	"evals/pkg/base/repofiles"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// checkSpans requires that a span name given with high confidence is written in the source.
func (d *draft) checkSpans(parent *yaml.Node) {
	for _, node := range items(parent, "expected_spans") {
		span := read[bundle.ExpectedSpan](node)
		if span.Confidence != bundle.High || span.MatchPattern == "" || slices.Contains(d.Agenda.SpanNames, span.MatchPattern) {
			continue
		}
		if strings.ContainsAny(span.MatchPattern, "*?") || !d.occursInSource(span.MatchPattern) {
			d.fail(yamldoc.Get(node, "confidence"), "span", "%q is not a literal in the source, so its confidence is medium (a convention) or low (built at run time)", span.MatchPattern)
		}
	}
}

// occursInSource looks for text in the files that the draft has cited and then in all others.
func (d *draft) occursInSource(text string) bool {
	own, _ := os.Stat(d.file) // the draft is no witness for itself
	holds := func(file string) bool {
		const largestSource = 1 << 20
		path := filepath.Join(d.Repo, file)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestSource ||
			strings.HasPrefix(filepath.Base(file), ".env") || strings.Contains("/"+file, "/.tessary") || os.SameFile(info, own) {
			return false
		}
		data, _ := os.ReadFile(path) // an unreadable file holds nothing
		return bytes.Contains(data, []byte(text))
	}
	for file := range d.sources {
		if holds(file) {
			return true
		}
	}
	files, _ := repofiles.List(d.Repo) // nor does a folder that cannot be listed
	return slices.ContainsFunc(files, holds)
}

func isObserved(span bundle.ExpectedSpan) bool { return span.Source == bundle.SpanObserved }

// sourced marks an agent's spans as inferred, unless the user's own list has the name. Observed ones replace guesses.
func (snap *Snapshot) sourced(spans []bundle.ExpectedSpan) []bundle.ExpectedSpan {
	for i := range spans {
		spans[i].Source = bundle.SpanInferred
		if at := slices.Index(snap.Agenda.SpanNames, spans[i].MatchPattern); at >= 0 && spans[i].MatchField == "name" {
			spans[i].Source, spans[i].Confidence = bundle.SpanObserved, ""
		}
	}
	if observed := lists.Filter(spans, isObserved); len(observed) > 0 {
		return observed
	}
	return spans
}
