package task

import (
	"maps"
)

// Mode says how much of the suite a run is about.
type Mode string

const (
	ModeSweep    Mode = ""
	ModeOnly     Mode = "only"
	ModeComplete Mode = "complete"
)

// TargetAll is the target of `--complete all`.
const TargetAll = "all"

// Agenda is the part of a run's state that tasks go by: what the user has asked for and agreed to.
type Agenda struct {
	Mode Mode `json:"mode,omitzero"`
	// Target is the id, or "all", that --only or --complete named.
	Target  string   `json:"target,omitzero"`
	Packs   []string `json:"packs,omitempty"`
	NoPacks []string `json:"no_packs,omitempty"`
	Author  string   `json:"author,omitzero"`
	// SpanNames are those from a list of the user's that no site has yet.
	SpanNames []string `json:"span_names,omitempty"`
	// FoundNothing says that discovery has looked, and the product calls no model.
	FoundNothing bool      `json:"found_nothing,omitzero"`
	Proposal     *Proposal `json:"proposal,omitzero"`

	// Batch is the sites that the user has agreed to, and Reviewing those that the next gate shows.
	Batch     []string `json:"batch,omitempty"`
	Reviewing []string `json:"reviewing,omitempty"`
	// WrapUpAgreed says that the user has agreed to go on to phase D.
	WrapUpAgreed bool `json:"wrap_up,omitzero"`

	// Redo and Regrade hold the tasks and graders to do again although they exist. The value says whether by force.
	Redo    map[string]bool `json:"redo"`
	Regrade map[string]bool `json:"regrade"`
	// Requests holds, by site or chain, the failure modes that the user asked to add.
	Requests map[string][]string `json:"requests"`
	// Audited holds the sites and chains that have had their one fix for what the audit finds.
	Audited map[string]bool `json:"audited"`
	// Tries counts a grader's refused drafts.
	Tries map[string]int `json:"tries"`
}

func (a Agenda) clone() *Agenda {
	a.Redo, a.Regrade, a.Requests = maps.Clone(a.Redo), maps.Clone(a.Regrade), maps.Clone(a.Requests)
	a.Audited, a.Tries = maps.Clone(a.Audited), maps.Clone(a.Tries)
	return &a
}

func (snap *Snapshot) mustRedo(t Task) bool {
	_, again := snap.Agenda.Redo[t.String()]
	return again
}

// forced reports whether the task may overwrite what people have edited.
func (snap *Snapshot) forced(t Task) bool { return snap.Agenda.Redo[t.String()] }
