package machine

import (
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dedup"
)

// reconcile restores what must hold between the records, after a draft, a reply, or an edit by hand.
// Dedup comes before deferral, because a merge can raise a severity.
func (e *engine) reconcile() {
	e.declareEdits()
	if e.run.Mode == modeSweep {
		_, err := dedup.Run(e.tx, e.b)
		e.try(err)
	}
	e.linkGraders()
	e.pruneTaxonomy()
	e.reload()
}

// declareEdits says in each hand-edited grader's _meta that it is one, which is what validate and the platform go by.
func (e *engine) declareEdits() {
	for _, grader := range e.b.Graders {
		switch {
		case grader.Meta == nil:
			continue
		case grader.BodySource == bundle.BodyMaterialized && grader.Meta.BodyDigest != "" && grader.Meta.BodyDigest != grader.BodyDigest():
			grader.BodySource = bundle.BodyHuman
		case !e.files.UndeclaredEdit(e.lock, grader):
			continue
		}
		grader.Meta.HumanEdited = true
		e.try(e.tx.Put(grader))
	}
}

// linkGraders defers by severity, points each failure mode and dimension at its grader, and derives missing scores.
func (e *engine) linkGraders() {
	for _, failure := range e.b.FailureModes {
		id, deferred := bundle.GraderID(failure.ID), failure.GraderDeferred && !isHigh(failure)
		switch {
		case e.b.Grader(failure.GraderID) != nil && !failure.GraderDeferred:
			continue
		case e.b.Grader(id) != nil:
			deferred = false
		default:
			id = ""
		}
		if failure.GraderID != id || failure.GraderDeferred != deferred {
			failure.GraderID, failure.GraderDeferred = id, deferred
			e.try(e.tx.Put(failure))
		}
	}
	for _, dimension := range e.b.Dimensions {
		grader := e.b.Grader(bundle.GraderID(dimension.ID))
		if grader == nil && !e.hasGrader(bundle.GraderID(dimension.ID)) || grader != nil && e.edited(dimension) && e.mayReplace(grader, false) {
			e.deriveScore(dimension, false)
		}
	}
	// To delete a failure mode by hand is to drop it, and its grader goes too.
	for _, grader := range e.b.Graders {
		subject := bundle.SubjectID(grader.ID)
		if e.wasRemoved(subject) && len(e.b.FailureModesOf(grader.Owner())) > 0 && e.mayReplace(grader, false) {
			e.keepCopy(grader.File)
			e.try(e.tx.DeleteAuthored(grader))
			e.show("Removed %s, as %s was deleted. A copy is in %s.", grader.ID, subject, e.files.Path(replacedDir))
		}
	}
}

// pruneTaxonomy removes the nodes that have lost their last failure mode, unless they are a person's.
func (e *engine) pruneTaxonomy() {
	used := map[string]bool{}
	for _, failure := range e.b.FailureModes {
		used[failure.TaxonomyNodeID] = true
	}
	for _, grader := range e.b.Graders {
		used[grader.TaxonomyNodeID] = true
	}
	for _, node := range e.b.Taxonomy {
		used[node.ID] = used[node.ID] || e.edited(node)
	}
	for range e.b.Taxonomy { // once for each level there could be
		for _, node := range e.b.Taxonomy {
			used[node.ParentID] = used[node.ParentID] || used[node.ID]
		}
	}
	for _, node := range e.b.Taxonomy {
		if !used[node.ID] {
			e.try(e.tx.DeleteAuthored(node))
		}
	}
}
