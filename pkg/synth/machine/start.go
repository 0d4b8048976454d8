package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/pack"
)

const targetAll = "all"

// Options is what the user asked for in the slash command.
type Options struct {
	Repo       string // "" for the directory that holds the bundle
	Hint       string
	Traces     []string
	Packs      []string
	NoPacks    []string
	PauseEvery int
	Only       string
	Complete   string
	Force      bool
	Publish    bool
	Author     string
	// Unattended says that nobody is there to be asked for traces.
	Unattended bool
}

// Start begins a run, or resumes one, and takes its first step.
func Start(c Caller, options Options) (*Next, error) {
	if err := options.check(c); err != nil {
		return nil, err
	}
	created := !isDir(c.EvalsDir)
	if err := os.MkdirAll(c.EvalsDir, 0o777); err != nil {
		return nil, err
	}
	return c.drive(func(e *engine) (*Next, error) {
		e.run.Created = e.run.Created || created
		// To start is to agree to more work, so in the middle of a run it takes a person, like any reply.
		if e.talk != nil && e.run.Session == e.Session {
			switch {
			case e.run.Stop != nil && (!e.heard() || e.talk.Reply != ""):
				return e.atStop(StepOptions{}), nil
			case !e.heard() && e.planned():
				return nil, inputErrorf("a run has already begun in this turn, and only the user can ask for another; `%s` says where it stands", e.command("step"))
			}
		}
		return e.begin(options)
	})
}

func (o Options) check(c Caller) error {
	switch {
	case o.Only != "" && o.Complete != "":
		return inputErrorf("--only and --complete cannot be combined")
	case o.PauseEvery < 0:
		return inputErrorf("--pause-every takes a number of sites, 1 or more")
	case o.Repo != "" && !isDir(o.Repo):
		return inputErrorf("there is no directory %s; a description of the product goes after --hint", o.Repo)
	case o.Only+o.Complete != "" && !isDir(c.EvalsDir):
		return inputErrorf("there is no suite at %s yet; run /evals:synthesize-graders without --only or --complete first", c.EvalsDir)
	case o.Only+o.Complete != "" && len(o.Traces)+len(o.Packs)+len(o.NoPacks) > 0:
		return inputErrorf("--traces, --pack and --no-pack change the whole suite, so they cannot be combined with --only or --complete")
	}
	for _, path := range o.Traces {
		if _, err := os.Stat(path); err != nil {
			return inputErrorf("there are no traces at %s", path)
		}
	}
	packs, err := pack.Load(c.EvalsDir)
	if err == nil {
		_, err = packs.Resolve(pack.Selection{Add: o.Packs, Remove: o.NoPacks})
	}
	if err != nil {
		return InputError{err}
	}
	return nil
}

func (e *engine) begin(o Options) (*Next, error) {
	if e.run.Diffing && o.Only+o.Complete == "" && !o.Force && unfinished(e.diffDir()) {
		e.elsewhere = &o
		return nil, nil
	}
	e.takeOptions(o)
	var err error
	switch {
	case o.Only != "":
		err = e.beginOnly(o.Only, o.Force)
	case o.Complete != "":
		err = e.beginComplete(o.Complete)
	default:
		return e.beginSweep(o), nil
	}
	return nil, err
}

// takeOptions replaces what was asked of an earlier start, but keeps what that one has left to do.
func (e *engine) takeOptions(o Options) {
	run := e.run
	if run.Mode != modeSweep || o.Only+o.Complete != "" {
		run.Batch, run.Reviewing = nil, nil
	}
	if run.Done {
		run.Packs, run.NoPacks, run.PauseEvery, run.Author, run.Hint = nil, nil, 0, "", ""
		clear(run.Audited)
	}
	if !o.Force { // force is never inherited: edits may have been made since
		for _, forced := range []map[string]bool{run.Redo, run.Regrade} {
			for name := range forced {
				forced[name] = false
			}
		}
	}
	if len(o.Packs)+len(o.NoPacks) > 0 {
		run.Packs, run.NoPacks = o.Packs, o.NoPacks
	}
	run.Mode, run.Target, run.Diffing, run.Repo = modeSweep, "", false, ""
	run.Stop, run.Done, run.FoundNothing, run.NamedAuthor = nil, false, false, false
	run.PauseEvery, run.Author, run.Hint = cmp.Or(o.PauseEvery, run.PauseEvery), cmp.Or(o.Author, run.Author), cmp.Or(o.Hint, run.Hint)
	run.Unattended = o.Unattended
	if repo, err := filepath.Abs(o.Repo); o.Repo != "" && err == nil && repo != e.repo() {
		run.Repo = repo
	}
	run.Publish, run.UploadDue = notPublishing, false
	if o.Publish {
		e.agreeToPublish()
		run.UploadDue = e.swept()
	}
	for name, held := range run.Leases {
		if held.Handouts = 0; e.talk == nil {
			delete(run.Leases, name) // with no hook to say otherwise, a new start means that the old agents are gone
		}
	}
	e.traces = o.Traces
	e.markTurn()
}

func (e *engine) putMeta() {
	if e.b.Meta.Version == "" {
		e.b.Meta.Version = bundle.SchemaVersion
	}
	e.try(e.tx.Put(e.b.Meta))
}

func (e *engine) beginSweep(o Options) *Next {
	confirmed := slices.ContainsFunc(e.b.Sites, func(s *bundle.Site) bool { return !s.Provisional })
	e.run.ScanDue = e.run.ScanDue || !confirmed || len(o.Traces) > 0
	switch {
	case o.Force && confirmed:
		e.redoEverything(true)
	case e.swept() && !o.Publish && len(e.run.Regrade) == 0:
		return e.offerRerun()
	case e.packsChange() && e.planned():
		e.run.Redo[task{Kind: kindTriage}.String()] = false
	case e.planned() && len(e.run.Batch) == 0:
		e.show("Resuming: %d of %d sites are done.", e.sitesDone(), e.sitesWanted())
		// Work that was cut off is finished and shown first; otherwise the command itself is the "y".
		if unfinished := e.ownerTasks(project(e.order(), siteID)); len(unfinished) > 0 {
			e.run.Batch = project(unfinished, func(t task) string { return t.Owner })
		} else {
			e.approve(e.batchSize())
		}
	}
	return nil
}

func (e *engine) packsChange() bool {
	return slices.ContainsFunc(e.run.Packs, func(id string) bool { return !e.b.Engaged(id) }) || slices.ContainsFunc(e.run.NoPacks, e.b.Engaged)
}

func (e *engine) beginOnly(target string, force bool) error {
	failures := filter(e.b.FailureModesOf(target), func(f *bundle.FailureMode) bool { return !f.GraderDeferred })
	dimensions, owner := e.b.DimensionsOf(target), target
	subject := bundle.SubjectID(target)
	switch site := e.b.Site(target); {
	case site != nil && !e.hasAnalysis(site):
		return e.notAnalysed(site)
	case site != nil || e.b.Chain(target) != nil:
	case e.b.FailureMode(subject) != nil:
		failures, target = []*bundle.FailureMode{e.b.FailureMode(subject)}, bundle.GraderID(subject)
		owner = failures[0].Owner()
	case e.b.Dimension(subject) != nil:
		dimensions, target = []*bundle.Dimension{e.b.Dimension(subject)}, bundle.GraderID(subject)
		owner = dimensions[0].CallSiteID
	default:
		return inputErrorf("--only takes the id of a grader, a call site or a chain, and %s is none. Sites and chains: %s", target, choices(e.owners()))
	}
	e.run.Mode, e.run.Target, e.run.Batch = modeOnly, target, []string{owner}
	for _, failure := range failures {
		failure.GraderDeferred = false
		e.try(e.tx.Put(failure))
		if !failure.ReadyMade || target != owner {
			e.regrade(failure, force)
		}
	}
	for _, dimension := range dimensions {
		e.deriveScore(dimension, force)
	}
	e.reload()
	return nil
}

func (e *engine) beginComplete(target string) error {
	e.run.Mode, e.run.Target = modeComplete, target
	switch site := e.b.Site(target); {
	case target == targetAll:
		if done := len(filter(e.b.Sites, e.hasAnalysis)); done == 0 || done < min(previewSites, e.sitesWanted()) {
			return inputErrorf("--complete all needs a run that has been previewed, with its first two sites analysed; run /evals:synthesize-graders first")
		}
		// What an earlier --complete left half done comes first.
		unfinished := project(e.ownerTasks(e.owners()), func(t task) string { return t.Owner })
		if e.run.Batch = unfinished; len(unfinished) == 0 {
			e.approve(e.batchSize())
		}
	case site != nil && !e.hasAnalysis(site):
		return e.notAnalysed(site)
	case site != nil || e.b.Chain(target) != nil:
		e.run.Batch = []string{target}
		e.undefer(e.run.Batch)
	default:
		return inputErrorf("--complete takes all, or the id of a call site or chain, and %s is none. They are: %s", target, choices(e.owners()))
	}
	return nil
}

func (e *engine) notAnalysed(site *bundle.Site) error {
	return inputErrorf("%s has not been analysed yet; run /evals:synthesize-graders, and reply `start with %s` at its next stop", site.ID, site.ID)
}
