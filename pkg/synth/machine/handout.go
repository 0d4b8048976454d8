package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evals/pkg/base/lists"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/task"
)

const (
	// sideBySide is well under the 20 agents that Claude Code runs at once.
	sideBySide = 10
	// mostHandouts is how often a task is given out before the user hears that it is stuck.
	mostHandouts = 2
)

// lease says that a task was given to an agent, which may still be running.
type lease struct {
	Session   string    `json:"session"`
	IdleCount int       `json:"lulls"` // the conversation's, when the task was given
	Since     time.Time `json:"since"`
	Handouts  int       `json:"handouts"`
	Released  bool      `json:"released,omitzero"`
	// Follows says that the agent has come from analysing the same site.
	Follows bool `json:"follows,omitzero"`
}

func (m *machine) handOut(due []task.Task) (*Next, error) {
	if m.openingDue() {
		return m.stopAt(stopOpening)
	}
	out := lists.Filter(due, m.isOut)
	free := lists.Filter(due, func(t task.Task) bool { return !m.isOut(t) && !m.isStuck(t) })
	free = fewReaders(free, out)
	free = free[:min(len(free), max(0, sideBySide-len(out)))]
	switch {
	case len(free) == 0 && len(out) == 0:
		m.run.Stop = &stop{Kind: stopStuck, Listed: lists.Map(due, task.Task.String)}
		return m.ask()
	case len(free) == 0:
		return &Next{Action: Wait, Instruction: fmt.Sprintf(
			"Agents have these tasks: %s. End your turn and wait for them. Only if none of your agents is running, run `%s`.",
			strings.Join(lists.Map(out, task.Task.String), ", "), m.command("step", "--reclaim")), Then: m.command("step")}, nil
	}
	if err := os.MkdirAll(filepath.Join(m.EvalsDir, bundle.DraftsDir), 0o777); err != nil {
		return nil, err
	}
	next := &Next{Action: Dispatch, Then: m.command("step"),
		Instruction: "Start one evals:analyst agent for each task, all in one message, and wait until all have reported."}
	for _, t := range free {
		m.lend(t)
		next.Tasks = append(next.Tasks, Handout{t.String(), t.Title(), "Run `" + m.command("brief", t.String()) + "` and do what it says."})
	}
	if !m.run.NamedAuthor && slices.ContainsFunc(free, func(t task.Task) bool { return t.Owner != "" && !isRead(t) }) {
		m.run.NamedAuthor = true
		m.show("Using grader author %s", m.Author())
	}
	return next, nil
}

func (m *machine) lend(t task.Task) {
	held := &lease{Session: m.Session, IdleCount: m.idleCount(), Since: m.Now, Handouts: 1}
	if earlier := m.run.Leases[t.String()]; earlier != nil {
		held.Handouts += earlier.Handouts
	}
	m.run.Leases[t.String()] = held
}

// isOut reports whether an agent may still be at work on the task. None survives its session or a moment at which it was idle.
func (m *machine) isOut(t task.Task) bool {
	held := m.run.Leases[t.String()]
	if held == nil || held.Released {
		return false
	}
	onlooker := m.Session == "" // someone in a terminal cannot know, and must not take work from a session
	return onlooker || held.Session == m.Session && held.IdleCount == m.idleCount()
}

func (m *machine) follows(t task.Task) bool { return m.isOut(t) && m.run.Leases[t.String()].Follows }

func (m *machine) isStuck(t task.Task) bool {
	held := m.run.Leases[t.String()]
	return held != nil && held.Handouts >= mostHandouts
}

func (m *machine) idleCount() int {
	if m.talk == nil {
		return 0
	}
	return m.talk.IdleCount
}
