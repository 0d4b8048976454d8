package machine

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
	"evals/pkg/synth/answer"
	"evals/pkg/synth/conversation"
)

// The opening comes before the first agents of a conversation. It offers one permission
// in place of a prompt for each command, and asks for traces.

func (e *engine) openingDue() bool { return e.permissionDue() || e.tracesWanted() }

func (e *engine) permissionDue() bool {
	return e.talk != nil && e.run.AskedPermissionIn != e.Session &&
		(e.talk.Permission == "" || e.talk.Permission == conversation.Offered)
}

func (e *engine) tracesWanted() bool {
	traced := slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool { return s.Observed != nil })
	return e.run.Mode == modeSweep && !e.run.Unattended && !e.run.AskedTraces && !traced && !e.finished(stepDiscovery)
}

func (e *engine) askOpening() {
	var replies []string
	if e.permissionDue() {
		e.tell(func(talk *conversation.Conversation) { talk.Permission = conversation.Offered })
		e.show("The agents will run `evals step`, `brief`, `submit` and `status` many times, and write drafts in %s. "+
			"None of that runs your code, uploads anything or spends money.", e.files.Path(bundle.DraftsDir))
		e.show("Allow just those in this conversation, so that you are not asked each time?")
		replies = append(replies, "y", "n, to be asked each time")
	}
	if e.tracesWanted() {
		e.show("Optional: real traces give observed failures and exact span names. Name an export from OpenTelemetry, Langfuse, LangSmith, " +
			"Phoenix or Jaeger, an agent's transcript, or a list of span names. If you have none, `evals record -- YOUR_COMMAND` captures them from your tests.")
		if len(replies) == 0 {
			replies = append(replies, "skip", "traces PATH")
		} else {
			replies = append(replies, "y; traces PATH")
		}
	}
	e.show("(%s)", strings.Join(replies, " / "))
}

func (e *engine) readOpening(s answer.Statement) (func(), error) {
	switch s.Verb {
	case answer.Yes, answer.No, answer.Skip:
		return nothing, nil
	case answer.Traces:
		path := strings.Trim(s.Text, `"'`)
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("there are no traces at %s", path)
		}
		return func() { e.traces, e.run.ScanDue = append(e.traces, path), true }, nil
	}
	return nil, notHere(s)
}

func (e *engine) settleOpening(reply answer.Reply) (pause bool) {
	if reply.Has(answer.Pause) {
		return true
	}
	// Traces that turn out to be unreadable are asked for again, and so is a permission that the reply passed over.
	e.run.AskedTraces = !reply.Has(answer.Traces)
	if e.permissionDue() && reply.Has(answer.Yes, answer.No, answer.Skip) {
		permission := conversation.Declined
		if reply.Has(answer.Yes) {
			permission = conversation.Granted
		}
		if !e.tell(func(talk *conversation.Conversation) { talk.Permission = permission }) {
			e.run.AskedPermissionIn = e.Session
		}
	}
	return false
}
