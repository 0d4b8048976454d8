package synth

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/bundle"
	"evals/pkg/call"
	"evals/pkg/check"
	"evals/pkg/dataset"
	"evals/pkg/results"
	"evals/pkg/run"
	"evals/pkg/yamldoc"
)

// What synthesis does with the rows that were sampled from the user's traces.

// realRows returns a site's rows that have an output to look at.
func (e *engine) realRows(site *bundle.Site) []call.Call {
	rows, err := dataset.Read(e.files, site)
	if err != nil {
		e.try(InputError{err})
	}
	return filter(rows, func(row call.Call) bool { return !row.Failed && row.RedactionState != call.Redacted })
}

func (e *engine) hasRows() bool {
	return slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool { return s.DatasetPath != "" })
}

func (e *engine) hasTrace(site *bundle.Site, id string) bool {
	return id != "" && (slices.ContainsFunc(site.Feeds, func(feed bundle.Feed) bool { return feed.ExampleTrace == id }) ||
		slices.ContainsFunc(e.realRows(site), func(row call.Call) bool { return traceOf(row) == id }))
}

func traceOf(row call.Call) string { return cmp.Or(row.TraceID, row.SessionID, row.ID) }

// realOutputs shows a site's rows, each with an equal share of the room.
func (b *briefing) realOutputs(site *bundle.Site) {
	type facts struct {
		Trace        string          `json:"trace"`
		Input        string          `json:"input"`
		Output       string          `json:"output"`
		ToolCalls    []call.ToolCall `json:"tool_calls,omitempty"`
		FinishReason string          `json:"finish_reason,omitempty"`
	}
	const room, mostRows = 9000, 10
	rows := b.realRows(site)
	rows = rows[:min(len(rows), mostRows)]
	share := room / 2 / max(len(rows), 3)
	b.facts("Real calls (personal data is replaced by placeholders)", project(rows, func(row call.Call) facts {
		turns := project(row.Messages, func(m call.Message) string { return m.Role + ": " + m.Content })
		tools := project(row.ToolCalls, func(t call.ToolCall) call.ToolCall {
			return call.ToolCall{Name: t.Name, Arguments: clipMiddle(answerText(t.Arguments), share)}
		})
		return facts{traceOf(row), clipMiddle(cmp.Or(row.Input, strings.Join(turns, "\n")), share), clipMiddle(row.Output, share), tools, row.FinishReason}
	}))
	if len(rows) > 0 {
		b.say("They are whole in %s.", b.files.Path(site.DatasetPath))
	}
}

// tryOnRealRows refuses a check that breaks on real output, or fails most of it without the author having looked.
func (d *draft) tryOnRealRows(node *yaml.Node, program *check.Program, site *bundle.Site) {
	var judged int
	var failed []call.Call
	for _, row := range d.realRows(site) {
		result, err := program.Run(&row.Row)
		switch {
		case errors.Is(err, check.ErrNotRecorded):
		case err != nil:
			d.fail(at(node, "check"), "real-rows", "the check breaks on the real output %q: %v. Make it decide such rows, or step aside with check_when", clip(row.Output, 200), err)
			return
		case result.Verdict == check.Fail:
			failed = append(failed, row)
			fallthrough
		case result.Verdict == check.Pass:
			judged++
		}
	}
	const enoughRows = 3
	if judged >= enoughRows && 2*len(failed) > judged && !yamldoc.IsText(yamldoc.Get(node, "real_failures")) {
		d.fail(at(node, "check"), "real-rows", "the check fails %d of %d real outputs, such as %q. Correct it or, if they truly have this fault, say how in real_failures",
			len(failed), judged, clip(failed[0].Output, 300))
	}
	if !d.failed() && judged > 0 {
		d.show("%s: fails %d of %s.", yamldoc.Scalar(yamldoc.Get(node, "failure_mode")), len(failed), plural(judged, "real output"))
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
		e.show("  On the rows sampled from your traces, %s found nothing wrong.", plural(len(passing), "check"))
	}
	for _, g := range failing {
		e.show("  On your traces, %s: %d failed, %d could not be checked and %d passed. For example: %s",
			bundle.SubjectID(g.ID), g.Fail, g.Error, g.Pass, clip(cmp.Or(g.Example.Output, g.Example.Reason), 200))
	}
}

func (e *engine) observedFlows() []string {
	var flows []string
	for _, site := range e.order() {
		for _, feed := range site.Feeds {
			flows = append(flows, fmt.Sprintf("%s is followed by %s in %s; its output was in the other's input in %d of %d checked (trace:%s)",
				site.ID, feed.CallSiteID, plural(feed.Traces, "trace"), feed.Carried, feed.Checked, feed.ExampleTrace))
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
