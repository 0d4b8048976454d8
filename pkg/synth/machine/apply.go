package machine

import (
	"cmp"

	"evals/pkg/page/finalize"
	"evals/pkg/page/webpage"
	"evals/pkg/synth/task"
)

// effect plans changes to the bundle. Being the machine's own, it may alter the run as well.
type effect = func(*task.Changes)

// change applies the effects in turn. Each sees the bundle as the one before has left it.
func (m *machine) change(effects ...effect) error {
	for _, plan := range effects {
		c := task.NewChanges(m.Snapshot)
		plan(c)
		if err := m.apply(c); err != nil {
			return err
		}
	}
	return nil
}

// apply is the one place where records are written and the snapshot is taken again.
func (m *machine) apply(c *task.Changes) (err error) {
	for _, write := range c.Writes {
		if err := write(m.tx); err != nil {
			return err
		}
	}
	m.shown = append(m.shown, c.Notes...)
	m.run.take(c.Outcome)
	if m.snapshotAt != m.tx.Writes {
		if m.Bundle, err = m.tx.Load(); err != nil {
			return err
		}
		m.snapshotAt = m.tx.Writes
	}
	return m.change(c.Later...)
}

func (run *runState) take(outcome task.Outcome) {
	for _, id := range outcome.Settled {
		delete(run.Regrade, id)
		delete(run.Tries, id)
	}
	for id, force := range outcome.Rewrite {
		run.Regrade[id] = force
		delete(run.Tries, id)
	}
	for _, id := range outcome.Refused {
		run.Tries[id]++
	}
	for _, site := range outcome.Dismissed {
		delete(run.Redo, task.Task{Kind: task.Site, Owner: site}.String())
	}
	for _, owner := range outcome.Fixed {
		delete(run.Requests, owner)
		run.Audited[owner] = true
	}
	run.Proposal = cmp.Or(outcome.Proposal, run.Proposal)
	run.FoundNothing = run.FoundNothing || outcome.FoundNothing
}

// refresh brings the files that are derived from the records up to date: the progress, the report, the lock and the page.
func (m *machine) refresh() (err error) {
	if m.Bundle, err = finalize.Write(m.tx, finalize.Options{}); err != nil {
		return err
	}
	if err := m.tx.SaveLock(); err != nil { // the page and validation read it
		return err
	}
	return webpage.Write(m.tx, m.Bundle)
}
