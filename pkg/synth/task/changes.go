package task

import (
	"cmp"
	"fmt"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
)

// Changes lists what is to become of a snapshot. Nothing happens until the machine applies it.
type Changes struct {
	*Snapshot
	// Writes are made in order. A record of the snapshot is altered only inside one.
	Writes []func(*bundle.Tx) error
	// Later holds what can be worked out only from the bundle as the writes leave it.
	Later []func(*Changes)
	// Notes are lines for whoever ran the command.
	Notes []string
	Outcome
}

// Outcome is what the changes mean for the run's agenda.
type Outcome struct {
	// Settled holds the graders that no agent is to write any more, and Refused those whose draft was sent back.
	Settled, Refused []string
	// Rewrite holds the graders to write again. The value says whether by force.
	Rewrite map[string]bool
	// Trials holds those that have moved on, by site.
	Trials map[string]Trial
	// Dismissed holds the sites that are gone, and Fixed the sites and chains that have had their fix.
	Dismissed, Fixed []string
	// DroppedCalls counts the imported calls of the dismissed sites.
	DroppedCalls int
	Proposal     *Proposal
	FoundNothing bool
}

// NewChanges begins a list of changes. It has its own copy of the agenda, which only an Outcome can alter.
func NewChanges(snap Snapshot) *Changes {
	snap.Agenda = snap.Agenda.clone()
	return &Changes{Snapshot: &snap, Outcome: Outcome{Rewrite: map[string]bool{}, Trials: map[string]Trial{}}}
}

func (c *Changes) Show(format string, args ...any) { c.Notes = append(c.Notes, Line(format, args...)) }

// Do adds a write that the methods below do not cover.
func (c *Changes) Do(write func(*bundle.Tx) error) { c.Writes = append(c.Writes, write) }

// Then has plan called on a new snapshot, once the writes have been made.
func (c *Changes) Then(plan func(*Changes)) { c.Later = append(c.Later, plan) }

// Put stores a new record.
func (c *Changes) Put(record bundle.Record) { c.Update(record, func() {}) }

// PutAuthored stores a new record as synthesis's own work, which a later run may replace.
func (c *Changes) PutAuthored(record bundle.Authored) {
	c.Do(func(tx *bundle.Tx) error { return tx.PutAuthored(record) })
}

// Update alters a record. Unless only its bookkeeping changes, an authored one then counts as edited by a person.
func (c *Changes) Update(record bundle.Record, alter func()) {
	c.Do(func(tx *bundle.Tx) error {
		alter()
		return tx.Put(record)
	})
}

// Revise alters a record, but not whether it counts as edited.
func (c *Changes) Revise(record bundle.Authored, alter func()) {
	c.Do(func(tx *bundle.Tx) error { return tx.Revise(record, alter) })
}

func (c *Changes) Delete(record bundle.Record) {
	c.Do(func(tx *bundle.Tx) error { return tx.Delete(record) })
}

func (c *Changes) DeleteAuthored(record bundle.Authored) {
	c.Do(func(tx *bundle.Tx) error { return tx.DeleteAuthored(record) })
}

// EnsureList creates the file for records like this one, even if there are none.
func (c *Changes) EnsureList(like bundle.Record) {
	c.Do(func(tx *bundle.Tx) error { return tx.EnsureList(like) })
}

func (c *Changes) editLock(edit func()) {
	c.Do(func(*bundle.Tx) error {
		edit()
		return nil
	})
}

// CompleteStep records in the lock that a step is finished, with those of the files that exist.
func (c *Changes) CompleteStep(label string, files ...string) {
	c.ReopenStep(label)
	c.Do(func(tx *bundle.Tx) error { return tx.CompleteStep(label, lists.Filter(files, tx.Exists)...) })
}

// ReopenStep has a step done again. An update leaves those of the whole suite finished.
func (c *Changes) ReopenStep(label string) {
	if !c.updating() || strings.HasPrefix(label, bundle.SiteStepPrefix) {
		c.editLock(func() { delete(c.Lock.Steps, label) })
	}
}

// SetHint stores the description of the product.
func (c *Changes) SetHint(hint string) {
	c.Update(c.Meta, func() { c.Meta.ProductHint, c.Meta.Version = hint, cmp.Or(c.Meta.Version, bundle.SchemaVersion) })
}

func (c *Changes) AddCoverageNote(owner, note string) {
	if site := c.Site(owner); site != nil {
		c.Update(site, func() { site.CoverageNote = strings.TrimSpace(site.CoverageNote + " " + note) })
	} else if chain := c.Chain(owner); chain != nil {
		c.Update(chain, func() { chain.CoverageNote = strings.TrimSpace(chain.CoverageNote + " " + note) })
	}
}

// ReplaceAll makes fresh the bundle's list of some kind of record. One that has the key
// of an old one takes over its tree, and with that its comments and unknown keys.
func ReplaceAll[T any, P interface {
	*T
	bundle.Record
}](c *Changes, old, fresh []P, identify func(P) (string, *bundle.Origin)) {
	c.EnsureList(P(new(T)))
	places := map[string]bundle.Origin{}
	for _, record := range fresh {
		key, _ := identify(record)
		places[key] = bundle.Origin{}
	}
	for _, record := range old {
		key, origin := identify(record)
		if place, stays := places[key]; stays && place.Node == nil {
			places[key] = *origin
		} else {
			c.Delete(record)
		}
	}
	for _, record := range fresh {
		key, origin := identify(record)
		*origin = places[key]
		c.Put(record)
	}
}

// Line formats a line for the user. It stays one line, whatever a model or a file put in it.
func Line(format string, args ...any) string {
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	return indent + words.Line(fmt.Sprintf(format, args...))
}
