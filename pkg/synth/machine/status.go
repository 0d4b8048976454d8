package machine

import (
	"slices"

	"evals/pkg/suite/bundle"
)

const skill = "/evals:synthesize-graders"

// Standing is where a bundle stands.
type Standing struct {
	// Phase is A, B, C, D or E while there is work left, else "done".
	Phase        string         `json:"phase"`
	Sites        []SiteStanding `json:"call_sites"`
	Chains       int            `json:"chains"`
	FailureModes int            `json:"failure_modes"`
	Deferred     int            `json:"deferred"`
	Graders      map[string]int `json:"graders"` // by kind
	// Invalid holds the graders that are unreadable or carry a _validation_error.
	Invalid []string `json:"invalid"`
	Edited  []string `json:"edited"`
	// Open holds the tasks that agents have or could be given.
	Open           []string `json:"open_tasks"`
	WaitingForUser bool     `json:"waiting_for_user"`
	// Drift has a line for each site that is new, changed or removed in the source.
	Drift      []string `json:"drift"`
	NotWatched []string `json:"not_watched"`
	Next       string   `json:"next"`
}

// SiteStanding is where one site stands.
type SiteStanding struct {
	ID string `json:"id"`
	// State is "unconfirmed", "not analysed", "skipped", "graders missing" or "done".
	State        string `json:"state"`
	FailureModes int    `json:"failure_modes"`
	Deferred     int    `json:"deferred"`
	Graders      int    `json:"graders"`
}

// Status says where the bundle stands. It changes nothing.
func Status(c Caller) (*Standing, error) {
	if !isDir(c.EvalsDir) {
		return &Standing{Phase: "A", Graders: map[string]int{}, Next: skill}, nil
	}
	var standing *Standing
	err := c.read(func(e *engine) error {
		standing = &Standing{
			Chains: len(e.b.Chains), FailureModes: len(e.b.FailureModes), Deferred: e.b.Progress().DeferredFailureCount,
			Sites: project(e.order(), e.siteStanding), Graders: map[string]int{}, Invalid: []string{}, Edited: e.editedIDs(),
			Open: project(e.due(), task.String), WaitingForUser: e.run.Stop != nil, Drift: driftLines(e.drift()),
			NotWatched: project(filter(e.order(), func(s *bundle.Site) bool { return !s.Watched() }), siteID),
		}
		for _, grader := range e.b.Graders {
			if grader.LoadError != nil || grader.ValidationError != "" {
				standing.Invalid = append(standing.Invalid, grader.ID)
			} else {
				standing.Graders[grader.Kind]++
			}
		}
		standing.Phase, standing.Next = e.phase(), skill
		switch {
		case standing.Phase == "E":
			standing.Next += " --" + string(e.run.Mode) + " " + e.run.Target
		case standing.Phase != "done" || len(standing.Drift) > 0:
		case e.hasRows():
			standing.Next = "evals run"
		default:
			standing.Next = "evals record -- YOUR_COMMAND"
		}
		return e.err
	})
	return standing, err
}

func (e *engine) phase() string {
	switch {
	case e.run.Mode != modeSweep && !e.run.Done:
		return "E"
	case len(e.b.Sites) == 0 || len(e.discoveryTasks()) > 0:
		return "A"
	case !e.planned() || e.run.Proposal != nil:
		return "B"
	case slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool { return !s.Skipped && (!e.analysed(s) || !e.b.SiteComplete(s)) }):
		return "C"
	case !e.swept():
		return "D"
	}
	return "done"
}

func (e *engine) siteStanding(site *bundle.Site) SiteStanding {
	state := "done"
	switch {
	case site.Provisional:
		state = "unconfirmed"
	case site.Skipped:
		state = "skipped"
	case !e.hasAnalysis(site):
		state = "not analysed"
	case !e.b.SiteComplete(site):
		state = "graders missing"
	}
	return SiteStanding{site.ID, state, len(e.b.FailureModesOf(site.ID)), len(e.deferred(site.ID)), len(e.b.GradersOf(site.ID))}
}
