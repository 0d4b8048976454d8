package machine

import (
	"errors"
	"io/fs"
	"strings"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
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
		return nil, InputError{readErr}
	}
	err := c.update(func(e *engine) error {
		t, err := e.dueTask(name)
		if err != nil {
			return err
		}
		if readErr != nil {
			receipt.Problems = finding.List{yamldoc.AsFinding(file, readErr)}
			return nil
		}
		d := &draft{engine: e, file: file, root: doc.Root}
		if d.checkCommas(); !d.failed() {
			kindOf(t).submit(e, t, d)
		}
		d.problems.Sort()
		receipt.Problems, receipt.Accepted = d.problems, len(d.problems) == 0
		if receipt.Accepted {
			receipt.Next = e.finish(t)
		}
		receipt.Notes = e.shown
		return nil
	})
	return receipt, err
}

// finish closes a task, and passes its lease to the tasks that follow from it: the agent has read the code already.
func (e *engine) finish(t task) (briefs []string) {
	held := e.run.Leases[t.String()]
	delete(e.run.Leases, t.String())
	delete(e.run.Redo, t.String())
	e.tx.Remove(t.draftFile())
	e.reload()
	e.reconcile()
	for _, next := range e.due() {
		if t.Owner != "" && next.Owner == t.Owner || t.Kind == kindChains && strings.HasPrefix(next.Owner, chainPrefix) {
			briefs = append(briefs, e.command("brief", next.String()))
			if held != nil {
				e.run.Leases[next.String()] = &lease{Session: held.Session, Lulls: held.Lulls, Since: held.Since, Handouts: 1}
			}
		}
	}
	if len(briefs) == 0 && t.Owner != "" {
		if held != nil {
			e.run.Seconds[t.Owner] = e.Now.Sub(held.Since).Seconds()
		}
		e.refresh()
	}
	return briefs
}
