package machine

import (
	"cmp"
	"encoding/json"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// The parts of a grader that code supplies.

const defaultAuthor = "default"

func (e *engine) author() string { return cmp.Or(e.run.Author, defaultAuthor) }

// deriveScore writes a dimension's grader, all of which follows from the dimension.
func (e *engine) deriveScore(dimension *bundle.Dimension, force bool) {
	id := bundle.GraderID(dimension.ID)
	if old := e.b.Grader(id); old != nil && !e.mayOverwrite(old, force) {
		return
	}
	if dimension.GraderID != id {
		dimension.GraderID = id
		e.try(e.tx.Put(dimension))
	}
	grader := &bundle.Grader{
		ID: id, Scope: bundle.ScopeSingleCall, QualityDimensionID: dimension.ID, CallSiteID: dimension.CallSiteID,
		Name: titleOf(dimension.Name), Kind: bundle.KindScore, BodySource: bundle.BodyPlatform,
		ScoreScale: &bundle.ScoreScale{Min: 1, Max: len(dimension.RubricLevels)}, RubricLevels: dimension.RubricLevels,
		Confidence: bundle.Medium, Rationale: dimension.WhyItMatters, BlockOnFail: new(false),
	}
	e.stamp(grader, defaultAuthor, []any{dimension.Name, dimension.Description, dimension.WhyItMatters, dimension.RubricLevels})
	e.storeGrader(grader, force)
}

// completeGrader adds to what an author wrote the fields that follow from the failure mode.
func (e *engine) completeGrader(grader *bundle.Grader, failure *bundle.FailureMode, author string) {
	grader.ID, grader.FailureModeID, grader.Name = bundle.GraderID(failure.ID), failure.ID, titleOf(failure.Name)
	grader.TaxonomyNodeID, grader.PackIDs = failure.TaxonomyNodeID, failure.PackIDs
	if failure.Scope == bundle.ScopeChain {
		grader.Scope, grader.ChainID = bundle.ScopeChain, failure.ChainID
	} else {
		grader.Scope, grader.CallSiteID = cmp.Or(grader.Scope, failure.Scope), failure.CallSiteID
	}
	if grader.Kind == bundle.KindJudge {
		grader.BodySource = bundle.BodyPlatform
	}
	e.stamp(grader, author, []any{failure.Name, failure.Description, failure.Severity, failure.Layer})
}

func (e *engine) stamp(grader *bundle.Grader, author string, subject any) {
	sites := e.sitesOf(grader.Owner())
	for _, site := range sites {
		if site.DatasetPath != "" {
			grader.DatasetRefs = append(grader.DatasetRefs, bundle.DatasetRef{JSONLPath: site.DatasetPath})
		} else if site.FileHint != "" {
			grader.DatasetRefs = append(grader.DatasetRefs, bundle.DatasetRef{File: location(site)})
		}
	}
	inputs, err := json.Marshal([]any{subject, project(sites, func(s *bundle.Site) []string { return []string{s.ID, s.Intent, s.SystemPrompt} }), e.b.Profile})
	e.try(err)
	grader.Meta = &bundle.GraderMeta{
		Author: author, SynthesizedAt: e.tx.Stamp(), SynthInputsDigest: bundle.Hash(inputs)[:16], AuthorContractVersion: bundle.AuthorContractVersion,
	}
}

// storeGrader puts a grader in the place of any that it replaces. Locked fields are carried over unless forced.
func (e *engine) storeGrader(grader *bundle.Grader, force bool) {
	delete(e.run.Regrade, grader.ID)
	delete(e.run.Tries, grader.ID)
	old := e.b.Grader(grader.ID)
	if old == nil {
		e.try(e.tx.PutAuthored(grader))
		return
	}
	if old.Meta != nil && !force {
		grader.Meta.LockedFields = old.Meta.LockedFields
		for _, field := range old.Meta.LockedFields {
			if value := yamldoc.Get(old.Node, field); value != nil {
				locked := yamldoc.New().Root
				yamldoc.Set(locked, field, value)
				yamldoc.Decode(locked, grader)
			}
		}
		if grader.JudgePrompt != "" {
			grader.BodySource = old.BodySource
		}
	}
	if e.sameButForTime(grader, old) {
		return
	}
	e.keepCopyIfEdited(old)
	e.try(e.tx.DeleteAuthored(old))
	e.try(e.tx.PutAuthored(grader))
}

// sameButForTime lets a grader that came out the same keep its file, so that a re-run shows no change in git.
func (e *engine) sameButForTime(grader, old *bundle.Grader) bool {
	if old.Meta == nil || e.edited(old) {
		return false
	}
	again, meta := *grader, *grader.Meta
	again.Meta, meta.SynthesizedAt = &meta, old.Meta.SynthesizedAt
	before, errBefore := json.Marshal(old)
	after, errAfter := json.Marshal(&again)
	return errBefore == nil && errAfter == nil && string(before) == string(after)
}
