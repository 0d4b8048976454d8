package machine

import (
	"errors"
	"io/fs"
	"slices"

	"evals/pkg/base/finding"
	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/synth/task"
)

// Receipt says what became of a draft.
type Receipt struct {
	Task     string `json:"task"`
	Accepted bool   `json:"accepted"`
	// Problems is all that must be fixed before the draft is handed in again.
	Problems finding.List `json:"problems,omitempty"`
	Notes    []string     `json:"notes,omitempty"`
	// Next holds the commands that brief the same agent on what follows from its draft.
	Next []string `json:"next,omitempty"`
}

// Submit checks the draft in file and, if it is sound, makes it part of the bundle.
func Submit(c Caller, name, file string) (*Receipt, error) {
	receipt := &Receipt{Task: name}
	doc, readErr := yamldoc.ReadFile(file)
	if _, unreadable := errors.AsType[*fs.PathError](readErr); unreadable {
		return nil, task.InputError{Err: readErr}
	}
	err := c.update(func(m *machine) error {
		t, err := m.dueTask(name)
		if err != nil {
			return err
		}
		if readErr != nil {
			receipt.Problems = finding.List{yamldoc.AsFinding(file, readErr)}
			return nil
		}
		changes, problems, err := task.Submit(&m.Snapshot, t, file, doc.Root)
		if err != nil {
			return err
		}
		receipt.Problems, receipt.Accepted = problems, len(problems) == 0
		if receipt.Accepted {
			m.tx.Remove(t.DraftFile())
		}
		if err = m.apply(changes); err == nil && receipt.Accepted {
			receipt.Next, err = m.finish(t)
		}
		receipt.Notes = m.shown
		return err
	})
	return receipt, err
}

// dueTask returns the task of that name, unless it is not one that may be worked on now.
func (m *machine) dueTask(name string) (task.Task, error) {
	if t, is, err := m.Requested(name); is && (m.run.Stop == nil || m.run.Stop.Paused) {
		return t, err
	}
	due := m.due()
	if i := slices.IndexFunc(due, func(t task.Task) bool { return t.String() == name }); i >= 0 {
		return due[i], nil
	}
	if m.run.Stop != nil {
		return task.Task{}, task.InputErrorf("the run is waiting for the user, so no task is open; end your turn")
	}
	return task.Task{}, task.InputErrorf("%s is not an open task: it is finished, or has not been agreed to yet. Open tasks: %s", name, words.Choices(lists.Map(due, task.Task.String)))
}

// finish closes a task, and passes its lease to the tasks that follow from it: the agent has read the code already.
func (m *machine) finish(t task.Task) (briefs []string, err error) {
	held := m.run.Leases[t.String()]
	delete(m.run.Leases, t.String())
	delete(m.run.Redo, t.String())
	if err := m.change(m.reconcile); err != nil {
		return nil, err
	}
	for _, next := range m.due() {
		if t.LeadsTo(next) {
			briefs = append(briefs, m.command("brief", next.String()))
			if held != nil {
				m.run.Leases[next.String()] = &lease{Session: held.Session, IdleCount: held.IdleCount, Since: held.Since, Handouts: 1}
			}
		}
	}
	if len(briefs) == 0 && t.Owner != "" && t.InRun() {
		if held != nil {
			m.run.Seconds[t.Owner] = m.Now.Sub(held.Since).Seconds()
		}
		err = m.refresh()
	}
	return briefs, err
}
