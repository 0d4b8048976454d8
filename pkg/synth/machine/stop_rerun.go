package machine

import (
	"cmp"
	"errors"

	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/answer"
)

// The question put when the skill is run on a finished suite.

func (e *engine) diffDir() string { return e.absoluteDir() + ".new" }

func (e *engine) offerRerun() *Next {
	// Nothing is scanned in or imported until the user has chosen: they may cancel, or want it in another bundle.
	e.run.HeldTraces, e.traces, e.run.ScanDue = e.traces, nil, false
	return e.stopAt(stopRerun)
}

func (e *engine) askRerun() {
	e.show("%s holds a finished suite: %s, %s.", e.EvalsDir, words.Count(len(e.b.Sites), "call site"), words.Count(len(e.b.Graders), "grader"))
	if edited := e.editedIDs(); len(edited) > 0 {
		e.show("Edited by you: %s.", choices(edited))
	}
	e.showDrift()
	if len(e.run.Stop.Listed) > 0 {
		e.show("  drifted: redo only those sites, keeping every edit (the default)")
		e.show("  respect: synthesize everything again, keeping every edit")
	} else {
		e.show("  respect: synthesize again, keeping every edit (the default)")
	}
	e.show("  diff: synthesize into %s, and leave this suite as it is", e.diffDir())
	e.show("  force: synthesize again and OVERWRITE the edits; only human and platform-materialized judge bodies and disabled graders stay")
	if skipped := filter(e.order(), isSkipped); len(skipped) > 0 {
		e.show("  start with <id>: analyse a site that was skipped (%s)", choices(project(skipped, siteID)))
	}
	e.show("  cancel: change nothing")
}

func (e *engine) readRerun(s answer.Statement) (func(), error) {
	drifted := e.run.Stop.Listed
	switch verb := s.Verb; {
	case verb == answer.Drifted && len(drifted) == 0:
		return nil, errors.New("no site has drifted")
	case verb == answer.Drifted, verb == answer.Yes && len(drifted) > 0:
		return func() { e.redoDrifted(drifted) }, nil
	case verb == answer.Respect, verb == answer.Yes, verb == answer.Force:
		return func() { e.redoEverything(verb == answer.Force) }, nil
	case verb == answer.StartWith:
		if site := e.b.Site(s.Refs[0]); site == nil || !site.Skipped {
			return nil, errors.New(s.Refs[0] + " is not a site that was skipped")
		}
		return func() { e.putFirst(s.Refs); e.approve(1) }, nil
	case verb == answer.Diff:
		return e.diff, nil
	case verb == answer.Cancel, verb == answer.No:
		return e.cancel, nil
	}
	return nil, notHere(s)
}

func (e *engine) settleRerun(reply answer.Reply) (pause bool) {
	if reply.Has(answer.Pause) {
		e.cancel()
	}
	e.traces, e.run.HeldTraces = e.run.HeldTraces, nil
	return false
}

func (e *engine) redoEverything(force bool) {
	for _, kind := range []string{kindProfile, kindDiscover, kindTriage} {
		e.run.Redo[kind] = force
	}
	e.redoSites(project(filter(e.b.Sites, e.hasAnalysis), siteID), force)
	e.run.Redo[kindChains] = force
	delete(e.lock.Steps, stepDiscovery)
	if force {
		e.show("Forced: edits made by hand will be overwritten. A copy of each goes to %s.", e.files.Path(replacedDir))
	}
}

// redoDrifted has discovery confirm what changed, and then analyses the changed sites again.
func (e *engine) redoDrifted(ids []string) {
	e.run.Redo[kindDiscover] = false
	changed := filter(ids, func(id string) bool { return e.b.Site(id) != nil && e.hasAnalysis(e.b.Site(id)) })
	e.redoSites(changed, false)
	e.run.Batch = changed
	if e.packsChange() {
		e.run.Redo[kindTriage] = false
	}
}

func (e *engine) redoSites(ids []string, force bool) {
	for _, id := range ids {
		e.run.Redo[task{kindSite, id}.String()] = force
	}
	e.run.ScanDue, e.run.WrapUp, e.run.Proposal, e.run.Batch, e.run.Reviewing = true, false, nil, nil, nil
	clear(e.run.Audited)
}

func (e *engine) cancel() {
	e.run.Done, e.run.Hint = true, ""
	e.show("Nothing was changed.")
}

func (e *engine) diff() {
	e.run.Diffing = true
	e.elsewhere = &Options{
		Repo: e.repo(), Hint: cmp.Or(e.run.Hint, e.b.Meta.ProductHint), Traces: e.run.HeldTraces, Packs: e.run.Packs, NoPacks: e.run.NoPacks,
		PauseEvery: e.run.PauseEvery, Author: e.run.Author, Unattended: e.run.Unattended,
	}
	e.run.Hint = ""
}

// goOnElsewhere starts or continues the run in the bundle that "diff" chose.
func (e *engine) goOnElsewhere() (*Next, error) {
	other := e.Caller
	other.EvalsDir = e.diffDir()
	if e.elsewhere == nil {
		return Step(other, StepOptions{})
	}
	if err := other.copyUserPacks(e.EvalsDir); err != nil {
		return nil, err
	}
	return Start(other, *e.elsewhere)
}

// unfinished reports whether a run has begun in dir and has not ended.
func unfinished(dir string) bool {
	files, err := bundle.Open(dir)
	if err != nil {
		return false
	}
	defer files.Close()
	run, err := loadRun(files)
	return err == nil && files.Exists(runFile) && !run.Done
}

func (c Caller) copyUserPacks(from string) error {
	source, err := bundle.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	files, err := source.List(bundle.PacksDir, "")
	if err != nil {
		return err
	}
	return bundle.Create(c.EvalsDir, func(tx *bundle.Tx) error {
		for _, file := range filter(files, func(file string) bool { return !tx.Exists(file) }) {
			data, err := source.Read(file)
			if err != nil {
				return err
			}
			tx.Write(file, data)
		}
		return nil
	})
}
