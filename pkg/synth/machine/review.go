package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/answer"
)

// What a gate shows of the sites just finished, and the changes that the user can ask for there.

// mostListed keeps a large batch's gate readable. The page has the rest.
const mostListed = 40

func (e *engine) showReview() {
	e.run.Stop.Listed = nil
	unlisted := 0
	for _, site := range e.sitesNamed(unique(e.run.Reviewing)) {
		high := e.foundHigh(site.ID)
		if len(e.run.Stop.Listed) >= mostListed {
			unlisted += len(high)
			continue
		}
		e.show("")
		if len(high) == 0 {
			e.show("%s — %s: no high-severity failure. %s", site.ID, site.UseCase, site.CoverageNote)
		} else {
			e.show("%s — %s, high-severity failures:", site.ID, site.UseCase)
		}
		for _, failure := range high {
			e.run.Stop.Listed = append(e.run.Stop.Listed, failure.ID)
			e.show("  %d. %s (%s): %s", len(e.run.Stop.Listed), failure.Name, e.gradedBy(failure), words.Clip(gist(failure), 400))
		}
		e.showReadyMade(site.ID)
		if deferred := e.deferred(site.ID); len(deferred) > 0 {
			e.show("  Deferred (`rerank NAME high` grades one now): %s", choices(project(deferred, failureName)))
		}
		for _, bug := range site.ProductBugs {
			where, _, _ := strings.Cut(strings.Join(bug.Evidence, ": "), ": ")
			e.show("  Bug in the product, at %s: %s", where, words.Clip(bug.Summary, 400))
		}
		e.showRealRows(site)
	}
	if unlisted > 0 {
		e.show("The page has %d more.", unlisted)
	}
	if len(e.run.Reviewing) > 0 {
		e.show("")
		e.show("To change these, reply e.g. `drop 2`, `rerank 3 medium` or `add <what goes wrong>`. To change what comes next: `skip <site>`, `start with <site>` or `reorder <sites>`.")
	}
}

func (e *engine) gradedBy(failure *bundle.FailureMode) string {
	label := "no grader"
	if grader := e.b.Grader(failure.GraderID); grader != nil && grader.ValidationError == "" {
		label = strings.NewReplacer(bundle.KindDeterministic, "check", bundle.KindJudge, "judge").Replace(grader.Kind)
	}
	if failure.Basis == basisObserved {
		label += ", seen in your traces"
	}
	return label
}

// failureAt finds the failure mode that the user means by a number, a name or an id.
func (e *engine) failureAt(ref string) (string, error) {
	listed := e.run.Stop.Listed
	if number, err := strconv.Atoi(strings.TrimPrefix(ref, "#")); err == nil {
		if number < 1 || number > len(listed) || e.b.FailureMode(listed[number-1]) == nil {
			return "", fmt.Errorf("there is no failure numbered %d; the list has %d", number, len(listed))
		}
		return listed[number-1], nil
	}
	if e.b.FailureMode(ref) != nil {
		return ref, nil
	}
	ids := project(filter(e.b.FailureModes, func(f *bundle.FailureMode) bool { return f.Name == ref }), failureID)
	if inReview := filter(ids, func(id string) bool { return slices.Contains(e.run.Reviewing, e.b.FailureMode(id).Owner()) }); len(inReview) > 0 {
		ids = inReview
	}
	if len(ids) != 1 {
		return "", fmt.Errorf("%s does not name exactly one failure mode; give its number or its whole id", ref)
	}
	return ids[0], nil
}

func failureName(f *bundle.FailureMode) string { return f.Name }

func failureID(f *bundle.FailureMode) string { return f.ID }

// readVerdictOnFailures reads "drop" and "rerank". Both count as the user's own edits, which a later run keeps.
func (e *engine) readVerdictOnFailures(s answer.Statement) (func(), error) {
	var ids []string
	for _, ref := range s.Refs {
		id, err := e.failureAt(ref)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return func() {
		for _, failure := range project(unique(ids), e.b.FailureMode) {
			switch {
			case failure == nil: // an earlier statement dropped it
			case s.Verb == answer.Drop:
				e.drop(failure, s.Text)
			default:
				failure.Severity = strings.ToLower(s.Text)
				e.try(e.tx.Put(failure))
				e.show("%s is now %s.", failure.ID, failure.Severity)
			}
		}
	}, nil
}

func (e *engine) drop(failure *bundle.FailureMode, reason string) {
	e.removeWithGrader(failure)
	e.lock.Authored[failure.ID] = droppedDigest
	e.addCoverageNote(failure.Owner(), withReason("The user dropped "+failure.Name, reason))
	e.show("Dropped %s.", failure.ID)
}

func (e *engine) addCoverageNote(owner, note string) {
	if site := e.b.Site(owner); site != nil {
		site.CoverageNote = strings.TrimSpace(site.CoverageNote + " " + note)
		e.try(e.tx.Put(site))
	} else if chain := e.b.Chain(owner); chain != nil {
		chain.CoverageNote = strings.TrimSpace(chain.CoverageNote + " " + note)
		e.try(e.tx.Put(chain))
	}
}

func (e *engine) readAdd(s answer.Statement) (func(), error) {
	candidates := s.Refs
	if len(candidates) == 0 {
		candidates = unique(e.run.Reviewing)
	}
	analysed := project(filter(e.order(), e.analysed), siteID)
	if len(candidates) != 1 || !slices.Contains(analysed, candidates[0]) {
		return nil, fmt.Errorf("say which analysed site it is for, as in `add to SITE: …`; they are %s", choices(analysed))
	}
	site := candidates[0]
	return func() {
		e.run.Requests[site] = append(e.run.Requests[site], s.Text)
		e.run.Reviewing = unique(append(e.run.Reviewing, site))
	}, nil
}
