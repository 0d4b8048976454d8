package machine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evals/pkg/base/words"
	"evals/pkg/synth/answer"
)

// The gate comes after site 1, site 2 and each batch.

const (
	// previewSites is how many sites are done one at a time, whatever the user has said.
	previewSites = 2
	// batchSeconds is the agent time after which the user is asked again.
	batchSeconds = 600
	gateForms    = "y | a number of sites | all | pause | start with SITE | reorder SITE SITE… | skip [SITE[,…] [because WHY]] | only SITE[,…] | " +
		"drop NUMBER_OR_NAME[,…] [because WHY] | rerank NUMBER_OR_NAME high|medium|low | add [to SITE:] WHAT_GOES_WRONG | publish"
)

func (e *engine) previewing() bool {
	return e.run.Mode == modeSweep && e.sitesDone() < previewSites
}

// meanSeconds is the time that a site has taken lately, or 0 if none was timed.
func (e *engine) meanSeconds() float64 {
	timed := e.run.Reviewing
	if len(timed) == 0 || e.run.Mode == modeSweep && e.sitesDone() == previewSites {
		timed = e.siteIDs()
	}
	var total, count float64
	for _, owner := range timed {
		if seconds, known := e.run.Seconds[owner]; known {
			total, count = total+max(seconds, 1), count+1
		}
	}
	return total / max(count, 1)
}

// batchSize is how many sites a plain "y" agrees to.
func (e *engine) batchSize() int {
	size := previewSites
	if mean := e.meanSeconds(); e.run.PauseEvery > 0 {
		size = e.run.PauseEvery
	} else if mean > 0 {
		size = max(1, int(batchSeconds/mean))
	}
	if e.previewing() {
		size = 1
	}
	return min(size, len(e.waiting()))
}

// approve starts the next sites, or phase D if there are none.
func (e *engine) approve(count int) {
	waiting := e.waiting()
	if e.previewing() && count > 1 && len(waiting) > 1 {
		e.show("The first two sites are done one at a time.")
		count = 1
	}
	e.run.Batch, e.run.Reviewing = waiting[:min(count, len(waiting))], nil
	e.run.WrapUp = len(waiting) == 0
	if e.run.Mode == modeComplete {
		e.undefer(e.run.Batch)
	}
}

func (e *engine) askGate() {
	if e.run.Mode == modeSweep {
		e.showReview()
	}
	waiting, size, mean := e.waiting(), e.batchSize(), e.meanSeconds()
	done := e.sitesDone()
	offer := ""
	if done == 1 && e.run.Publish == notPublishing {
		offer = ` — or "publish" to push these graders to evals.tessary.ai and run them on real traces.`
	}
	minutes := max(1, int(math.Round(mean*math.Ceil(float64(size)/sideBySide)/60)))
	switch {
	case e.run.Mode == modeComplete:
		e.show("Still with deferred failures: %s.", choices(waiting))
		e.show("I can do the next %d in ~%d min before checking in again. Proceed? (y / pick N / all / pause)", size, minutes)
	case len(waiting) == 0:
		e.show("Site %d of %d done. Continue to chains and the taxonomy? (y / pause)%s", done, e.sitesWanted(), offer)
	case done == 0:
		e.show("Begin with %s? (y / pause)", waiting[0])
	case e.previewing():
		e.show("Site %d of %d done. Continue to %s? (y / pause)%s", done, e.sitesWanted(), waiting[0], offer)
	case mean == 0:
		e.show("Site %d of %d done. Continue to %s? (y / pick N / pause)", done, e.sitesWanted(), choices(waiting[:size]))
	default:
		timed := "The last batch"
		if done == previewSites {
			timed = "Sites 1 & 2"
		}
		e.show("Still to do: %s.", choices(waiting))
		e.show("%s averaged ~%.0fs each. I can do the next %s in ~%d min before checking in again. Proceed? (y / pick N / pause)",
			timed, mean, words.Count(size, "site"), minutes)
	}
}

func (e *engine) readGate(s answer.Statement) (func(), error) {
	switch s.Verb {
	case answer.Yes, answer.No, answer.Count, answer.All:
		return nothing, nil
	case answer.StartWith, answer.Reorder:
		return e.readOrder(s, e.putFirst)
	case answer.Publish:
		return func() { e.agreeToPublish(); e.run.UploadDue = true }, nil
	}
	if e.run.Mode != modeSweep {
		return nil, notHere(s)
	}
	switch s.Verb {
	case answer.Skip:
		return e.readSkip(s)
	case answer.Only:
		return e.readOnly(s)
	case answer.Drop, answer.Rerank:
		return e.readVerdictOnFailures(s)
	case answer.Add:
		return e.readAdd(s)
	}
	return nil, notHere(s)
}

func (e *engine) settleGate(reply answer.Reply) (pause bool) {
	if pauses(e, reply) {
		return true
	}
	count := e.batchSize()
	if at := slices.IndexFunc(reply, func(s answer.Statement) bool { return s.Verb == answer.Count }); at >= 0 {
		count = reply[at].Number
	} else if reply.Has(answer.All) {
		count = len(e.waiting())
	}
	// A reply that only changes things is followed by the same gate, showing the result.
	if reply.Has(answer.Yes, answer.Count, answer.All, answer.StartWith, answer.Reorder) {
		e.approve(count)
	}
	return false
}

// readOrder checks the sites that a reply puts first.
func (e *engine) readOrder(s answer.Statement, putFirst func(ids []string)) (func(), error) {
	if len(s.Refs) == 0 {
		return nil, errors.New("ask the user for the new order; the sites are " + choices(project(e.order(), siteID)))
	}
	if err := e.checkSites(s.Refs); err != nil {
		return nil, err
	}
	return func() { putFirst(s.Refs) }, nil
}

func (e *engine) checkSites(ids []string) error {
	for _, id := range ids {
		if e.b.Site(id) == nil {
			return fmt.Errorf("there is no call site %s; the sites are %s", id, choices(e.siteIDs()))
		}
	}
	return nil
}

func (e *engine) unskip(ids []string) {
	for _, site := range project(ids, e.b.Site) {
		if site.Skipped {
			site.Skipped, site.CoverageNote = false, ""
			e.try(e.tx.Put(site))
		}
	}
}

// putFirst moves sites to the head of those that are still to do.
func (e *engine) putFirst(ids []string) {
	e.unskip(ids)
	var done []string
	if e.run.Mode == modeSweep {
		done = project(filter(e.order(), e.analysed), siteID)
	}
	e.b.Priorities.CallSiteIDs = unique(slices.Concat(done, ids, project(e.order(), siteID)))
	e.try(e.tx.Put(e.b.Priorities))
}

func (e *engine) readSkip(s answer.Statement) (func(), error) {
	ids, waiting := s.Refs, e.waiting()
	if len(ids) == 0 && len(waiting) > 0 {
		ids = waiting[:1]
	}
	if len(ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(waiting, id) }) {
		return nil, errors.New("only a site that is still to do can be skipped: " + choices(waiting))
	}
	return func() { e.skip(ids, s.Text) }, nil
}

// readOnly skips every site that is still to do, except those named.
func (e *engine) readOnly(s answer.Statement) (func(), error) {
	others := filter(e.waiting(), func(id string) bool { return !slices.Contains(s.Refs, id) })
	return func() { e.unskip(s.Refs); e.skip(others, "") }, e.checkSites(s.Refs)
}

func (e *engine) skip(ids []string, reason string) {
	for _, site := range project(ids, e.b.Site) {
		delete(e.run.Redo, task{kindSite, site.ID}.String())
		e.show("Skipped %s.", site.ID)
		if !e.hasAnalysis(site) {
			site.Skipped, site.CoverageNote = true, withReason("Skipped by the user", reason)
			e.try(e.tx.Put(site))
		}
	}
	e.run.Batch = filter(e.run.Batch, func(id string) bool { return !slices.Contains(ids, id) })
}

func withReason(what, reason string) string {
	if reason == "" {
		return what + "."
	}
	return what + ": " + reason
}

func (e *engine) undefer(owners []string) {
	for _, owner := range owners {
		for _, failure := range e.deferred(owner) {
			failure.GraderDeferred = false
			e.try(e.tx.Put(failure))
		}
	}
}
