package machine

import (
	"strings"

	"evals/pkg/suite/bundle"
)

// What synthesis may replace, and what belongs to people.

const (
	replacedDir = bundle.CacheDir + "/replaced"
	// droppedDigest stands in the lock for a failure mode that the user dropped. Like the digest
	// of one deleted by hand, it outlives its record, and that keeps a later run from adding it again.
	droppedDigest = "dropped"
)

func (e *engine) edited(record bundle.Authored) bool { return e.files.Edited(e.lock, record) }

func (e *engine) editedIDs() []string {
	return project(filter(e.b.AuthoredRecords(), e.edited), bundle.Authored.AuthoredID)
}

func (e *engine) mayReplace(record bundle.Authored, force bool) bool {
	if grader, isGrader := record.(*bundle.Grader); isGrader && grader.Frozen() && !e.disabledByAnalyst(grader) {
		return false
	}
	return force || !e.edited(record)
}

// mayRemove reports whether a failure mode or dimension may go, which takes its grader with it.
func (e *engine) mayRemove(subject bundle.Authored, force bool) bool {
	grader := e.b.Grader(bundle.GraderID(subject.AuthoredID()))
	return e.mayReplace(subject, force) && (grader == nil || e.mayReplace(grader, force) && (force || !grader.DeclaresEdit()))
}

// wasRemoved reports whether a person took this failure mode or dimension out of the suite.
func (e *engine) wasRemoved(id string) bool {
	_, known := e.lock.Authored[id]
	return known && e.b.FailureMode(id) == nil && e.b.Dimension(id) == nil
}

func (e *engine) removeWithGrader(subject bundle.Authored) {
	id := bundle.GraderID(subject.AuthoredID())
	if grader := e.b.Grader(id); grader != nil {
		e.keepCopyIfEdited(grader)
		e.try(e.tx.DeleteAuthored(grader))
	}
	delete(e.run.Regrade, id)
	delete(e.lock.Authored, id)
	e.keepCopyIfEdited(subject)
	e.try(e.tx.DeleteAuthored(subject))
}

func (e *engine) keepCopyIfEdited(record bundle.Authored) {
	if e.edited(record) {
		e.keepCopy(record.Place().File)
	}
}

// keepCopy saves a file, as it is on disk, that is about to lose something which cannot be made again.
func (e *engine) keepCopy(file string) {
	copyFile := replacedDir + "/" + strings.ReplaceAll(e.tx.Stamp(), ":", "") + "/" + file
	if data, err := e.files.Read(file); err == nil && !e.files.Exists(copyFile) {
		e.tx.Write(copyFile, data)
	}
}

// regrade asks for a failure mode's grader to be written again, unless it is a person's.
func (e *engine) regrade(failure *bundle.FailureMode, force bool) {
	id := bundle.GraderID(failure.ID)
	if grader := e.b.Grader(id); grader != nil && e.mayOverwrite(grader, force) {
		e.run.Regrade[id] = force
	}
	delete(e.run.Tries, id)
}

// mayOverwrite is mayReplace, and tells the user when the answer is no.
func (e *engine) mayOverwrite(grader *bundle.Grader, force bool) bool {
	switch {
	case e.mayReplace(grader, force):
		return true
	case grader.Disabled != "":
		e.show("Kept %s: it is disabled.", grader.ID)
	case grader.Frozen():
		e.show("Kept %s: its body is %s, and is never replaced.", grader.ID, grader.BodySource)
	default:
		e.show("Kept %s: it was edited by hand, and only --force replaces it.", grader.ID)
	}
	return false
}

// replaceAll makes fresh the bundle's list of some kind of record. One that has the key
// of an old one takes over its tree, and with that its comments and unknown keys.
func replaceAll[T any, P interface {
	*T
	bundle.Record
}](e *engine, old, fresh []P, identify func(P) (string, *bundle.Origin)) {
	e.try(e.tx.EnsureList(P(new(T))))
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
			e.try(e.tx.Delete(record))
		}
	}
	for _, record := range fresh {
		key, origin := identify(record)
		*origin = places[key]
		e.try(e.tx.Put(record))
	}
}
