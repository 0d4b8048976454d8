package machine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/grade/results"
	"evals/pkg/grade/run"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
	"evals/pkg/suite/dataset"
)

// What synthesis does with the rows that were sampled from the user's traces.

// realRows returns a site's rows that have an output to look at.
func (e *engine) realRows(site *bundle.Site) []llm.Call {
	rows, err := dataset.Read(e.files, site)
	if err != nil {
		e.try(InputError{err})
	}
	return filter(rows, func(row llm.Call) bool { return !row.Failed && row.RedactionState != llm.Redacted })
}

func (e *engine) hasRows() bool {
	return slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool { return s.DatasetPath != "" })
}

func (e *engine) hasTrace(site *bundle.Site, id string) bool {
	return slices.ContainsFunc(site.Feeds, func(feed bundle.Feed) bool { return feed.ExampleTrace == id }) ||
		slices.ContainsFunc(e.realRows(site), func(row llm.Call) bool { return traceOf(row) == id })
}

func traceOf(row llm.Call) string { return cmp.Or(row.TraceID, row.SessionID, row.ID) }

// realOutputs shows a site's rows, each with an equal share of so many bytes.
func (b *briefing) realOutputs(site *bundle.Site, room int) {
	type facts struct {
		Trace        string `json:"trace"`
		Input        string `json:"input"`
		Output       string `json:"output"`
		FinishReason string `json:"finish_reason,omitempty"`
	}
	const leastShare = 1200
	all := b.realRows(site)
	rows := all[:min(len(all), room/leastShare)]
	if len(rows) == 0 {
		return
	}
	share := room / max(len(rows), 3)
	b.facts("Real calls of "+site.ID, project(rows, func(row llm.Call) facts {
		turns := project(row.Messages, func(m llm.Message) string { return m.Role + ": " + said(m.Content, m.ToolCalls) })
		output := clipMiddle(said(row.Output, row.ToolCalls), share/2)
		return facts{traceOf(row), clipMiddle(cmp.Or(row.Input, strings.Join(turns, "\n")), share-len(output)), output, row.FinishReason}
	}))
	b.say("These are %d of %d traced calls, with personal data replaced: a fault that is not among them may still happen. %s has %d in full, with their system prompts.",
		len(rows), max(site.SampleCount, len(all)), b.files.Path(site.DatasetPath), len(all))
}

func said(text string, tools []llm.ToolCall) string {
	for _, tool := range tools {
		arguments, _ := json.Marshal(tool.Arguments) // they were read from JSON
		text += fmt.Sprintf("\n[calls %s %s]", tool.Name, arguments)
	}
	return strings.TrimSpace(text)
}

// tryOnRealRows refuses a check that breaks on real output. Unless its author says why, it also
// refuses one that fails most real rows, or none of a trace that is cited as showing the failure.
func (d *draft) tryOnRealRows(node *yaml.Node, program *check.Program, failure *bundle.FailureMode) {
	var judged int
	var failed, cited []llm.Call
	for _, row := range d.realRows(d.b.Site(failure.CallSiteID)) {
		if slices.ContainsFunc(failure.Evidence, func(evidence string) bool { return citedTrace(evidence) == traceOf(row) }) {
			cited = append(cited, row)
		}
		result, err := program.Run(&row.Row)
		switch {
		case errors.Is(err, check.ErrNotRecorded):
		case err != nil:
			d.fail(at(node, "check"), "real-rows", "the check breaks on the real output %q: %v. Make it decide such rows, or step aside with check_when", words.Clip(row.Output, 200), err)
			return
		case result.Verdict == bundle.Fail:
			failed = append(failed, row)
			fallthrough
		case result.Verdict == bundle.Pass:
			judged++
		}
	}
	const enoughRows = 3
	switch {
	case yamldoc.IsText(yamldoc.Get(node, "real_failures")):
	case judged >= enoughRows && 2*len(failed) > judged:
		d.fail(at(node, "check"), "real-rows", "the check fails %d of %d real outputs, such as %q. Correct it or, if they truly have this fault, say how in real_failures",
			len(failed), judged, words.Clip(failed[0].Output, 300))
	case len(cited) > 0 && len(failed) == 0:
		d.fail(at(node, "check"), "real-rows", "the check fails no real output, although trace %s is cited as having this fault. Correct it, or say in real_failures why that trace's stored rows do not show it", traceOf(cited[0]))
	}
	if !d.failed() && judged > 0 {
		d.show("%s: fails %d of %s.", failure.Name, len(failed), words.Count(judged, "real output"))
	}
}

// showRealRows tells the user what a site's checks make of its real outputs.
func (e *engine) showRealRows(site *bundle.Site) {
	if len(e.realRows(site)) == 0 {
		return
	}
	graded, err := run.Checks(e.b, site.ID)
	e.try(err)
	failing := filter(graded, func(g *results.Grader) bool { return g.Fail+g.Error > 0 })
	if passing := filter(graded, func(g *results.Grader) bool { return g.Status == results.StatusPassed }); len(passing) > 0 {
		e.show("  On the rows sampled from your traces, %s found nothing wrong.", words.Count(len(passing), "check"))
	}
	for _, g := range failing {
		e.show("  On your traces, %s: %d failed, %d could not be checked and %d passed. For example: %s",
			bundle.SubjectID(g.ID), g.Fail, g.Error, g.Pass, words.Clip(cmp.Or(g.Example.Output, g.Example.Reason), 200))
	}
}

func (e *engine) observedFlows() []string {
	var flows []string
	for _, site := range e.order() {
		for _, feed := range site.Feeds {
			flows = append(flows, fmt.Sprintf("%s is followed by %s in %s; words that it made up itself were in the other's input in %d of %d checked (trace:%s)",
				site.ID, feed.CallSiteID, words.Count(feed.Traces, "trace"), feed.Carried, feed.Checked, feed.ExampleTrace))
		}
		if len(site.EnsembleSpanIDs) > 0 {
			flows = append(flows, site.ID+" is called side by side with the same input")
		}
	}
	return flows
}

func (e *engine) flowObserved(from, to string) bool {
	site := e.b.Site(from)
	return site != nil && slices.ContainsFunc(site.Feeds, func(feed bundle.Feed) bool { return feed.CallSiteID == to && feed.Carried > 0 })
}
