package machine

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/synth/host"
	"evals/pkg/synth/task"
)

// The question put when agents keep leaving a task unfinished.

func (m *machine) askStuck() error {
	m.show("Two agents in a row ended without finishing: %s. Their last messages should say why.", strings.Join(m.run.Stop.Listed, ", "))
	m.show("Try again? (y / skip / pause)")
	return nil
}

func (m *machine) readStuck(s host.Statement) (effect, error) {
	stuck := m.run.Stop.Listed
	switch s.Verb {
	case host.Yes:
		return func(*task.Changes) { clear(m.run.Leases) }, nil
	case host.No:
		return nothing, nil
	case host.Skip:
		if batches := lists.Filter(m.Due(m.phase()), isRead); len(batches) > 0 {
			return func(*task.Changes) {
				m.run.Unread = append(m.run.Unread, lists.Map(batches, func(t task.Task) string { return t.Owner })...)
			}, nil
		}
		sites := lists.Filter(m.SiteIDs(), func(id string) bool { return slices.Contains(stuck, task.Task{Kind: task.Site, Owner: id}.String()) })
		trials := lists.Filter(m.Due(m.phase()), func(t task.Task) bool { return t.Blind() || t.Kind == task.Mend })
		if len(sites)+len(trials) == 0 {
			return nil, fmt.Errorf("only the analysis or the probing of a site can be skipped, and the run needs %s", words.Choices(stuck))
		}
		return func(c *task.Changes) {
			m.skip(c, sites, "its analysis could not be finished")
			for _, t := range trials {
				c.Trials[t.Owner] = task.Abandoned()
			}
		}, nil
	}
	return nil, notHere(s)
}
