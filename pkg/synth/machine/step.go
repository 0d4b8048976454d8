package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
	"evals/pkg/synth/conversation"
)

// StepOptions says what the skill knows that the disk does not.
type StepOptions struct {
	// Answer is the user's reply in the grammar of package answer, when the model had to put it so.
	Answer string
	// Vouched says that Answer comes from the reply command, which stands in for hooks.
	Vouched bool
	// Reclaim says that no agent is running.
	Reclaim bool
}

// Step does all the work that code can do, and returns the one thing to do next.
func Step(c Caller, options StepOptions) (*Next, error) {
	return c.drive(func(e *engine) (*Next, error) {
		if e.run.Diffing {
			if e.run.Diffing = unfinished(e.diffDir()); !e.run.Diffing {
				e.run.Done = true
			}
			return nil, nil
		}
		if options.Vouched && e.talk != nil {
			return nil, inputErrorf("hooks are working in this conversation, so only a message from the user opens a stop. "+
				"If they have replied, run `%s`; if not, end your turn", e.command("step"))
		}
		if options.Reclaim {
			for _, held := range e.run.Leases {
				held.Released = true
			}
		}
		if e.run.Stop != nil {
			return e.atStop(options), nil
		}
		return nil, nil
	})
}

// drive runs first and then, unless that has an answer already, advances the run.
// The scan and a move to another bundle need transactions of their own, so they fall between two of ours.
func (c Caller) drive(first func(*engine) (*Next, error)) (*Next, error) {
	var (
		next *Next
		last *engine
	)
	err := c.update(func(e *engine) (err error) {
		last = e
		if !e.run.Diffing {
			e.tell(func(talk *conversation.Conversation) { talk.Begin(e.absoluteDir()) })
		}
		if next, err = first(e); err == nil && next == nil && !e.run.ScanDue && !e.run.Diffing {
			next = e.advance()
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case next != nil:
	case last.run.Diffing:
		next, err = last.goOnElsewhere()
	default:
		next, err = last.scanThenAdvance()
	}
	if err != nil {
		return nil, err
	}
	next.Show = append(last.shown, next.Show...)
	if last.run.FoundNothing && next.Action == Done {
		err = last.leaveNoTrace()
	}
	return next, err
}

// advance moves the run on as far as it goes without an agent or the user.
func (e *engine) advance() *Next {
	if len(e.b.Sites) == 0 && e.run.FoundNothing {
		e.show("No call to a language model was found in %s, so there is nothing to grade. If the product does make one, "+
			"run this again with a hint that says where, or with --traces.", e.repo())
		return e.done()
	}
	if e.run.Hint != "" {
		e.b.Meta.ProductHint, e.run.Hint = e.run.Hint, ""
		e.putMeta()
	}
	e.reconcile()
	e.closeFinishedWork()
	due := e.due()
	if len(due) == 0 && e.overForNow() {
		return e.wrapUp()
	}
	e.refresh()
	if next := e.publishing(); next != nil {
		return next
	}
	switch {
	case len(due) > 0:
		return e.handOut(due)
	case e.run.Proposal != nil && e.run.Mode == modeSweep:
		return e.stopAt(stopPlan)
	}
	return e.stopAt(stopGate)
}

func (e *engine) overForNow() bool {
	if e.run.Mode == modeSweep && !e.run.Done {
		agreed := e.run.WrapUp || len(e.run.Reviewing) == 0 && e.swept()
		return agreed && e.run.Proposal == nil && len(e.waiting()) == 0
	}
	return e.run.Done || len(e.waiting()) == 0
}

const (
	// sideBySide is well under the 20 agents that Claude Code runs at once.
	sideBySide = 10
	// mostHandouts is how often a task is given out before the user hears that it is stuck.
	mostHandouts = 2
)

func (e *engine) handOut(due []task) *Next {
	if e.openingDue() {
		return e.stopAt(stopOpening)
	}
	out := filter(due, e.isOut)
	free := filter(due, func(t task) bool { return !e.isOut(t) && !e.isStuck(t) })
	free = free[:min(len(free), max(0, sideBySide-len(out)))]
	switch {
	case len(free) == 0 && len(out) == 0:
		e.run.Stop = &stop{Kind: stopStuck, Listed: project(due, task.String)}
		return e.ask()
	case len(free) == 0:
		return &Next{Action: Wait, Instruction: fmt.Sprintf(
			"Agents have these tasks: %s. End your turn and wait for them. Only if none of your agents is running, run `%s`.",
			strings.Join(project(out, task.String), ", "), e.command("step", "--reclaim")), Then: e.command("step")}
	}
	e.try(os.MkdirAll(filepath.Join(e.EvalsDir, bundle.DraftsDir), 0o777))
	next := &Next{Action: Dispatch, Then: e.command("step"),
		Instruction: "Start one evals:analyst agent for each task, all in one message, and wait until all have reported."}
	for _, t := range free {
		e.lend(t)
		next.Tasks = append(next.Tasks, Handout{t.String(), t.title(), "Run `" + e.command("brief", t.String()) + "` and do what it says."})
	}
	if !e.run.NamedAuthor && slices.ContainsFunc(free, func(t task) bool { return t.Owner != "" }) {
		e.run.NamedAuthor = true
		e.show("Using grader author %s", e.author())
	}
	return next
}

func (e *engine) lend(t task) {
	held := &lease{Session: e.Session, Lulls: e.lulls(), Since: e.Now, Handouts: 1}
	if earlier := e.run.Leases[t.String()]; earlier != nil {
		held.Handouts += earlier.Handouts
	}
	e.run.Leases[t.String()] = held
}

// isOut reports whether an agent may still be at work on the task. None survives its session or a lull in it.
func (e *engine) isOut(t task) bool {
	held := e.run.Leases[t.String()]
	if held == nil || held.Released {
		return false
	}
	onlooker := e.Session == "" // someone in a terminal cannot know, and must not take work from a session
	return onlooker || held.Session == e.Session && held.Lulls == e.lulls()
}

func (e *engine) isStuck(t task) bool {
	held := e.run.Leases[t.String()]
	return held != nil && held.Handouts >= mostHandouts
}

func (e *engine) lulls() int {
	if e.talk == nil {
		return 0
	}
	return e.talk.Lulls
}
