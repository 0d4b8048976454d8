package machine

import (
	"path/filepath"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
)

// task is one piece of work for an agent. Owner is its site or chain, if it has one.
type task struct{ Kind, Owner string }

const (
	kindProfile  = "profile"
	kindDiscover = "discover"
	kindTriage   = "triage"
	kindSite     = "site"
	kindFix      = "fix"
	kindGraders  = "graders"
	kindChains   = "chains"
	kindTaxonomy = "taxonomy"
	kindCases    = "cases"
)

// taskKind is how one kind of task is briefed, and how its draft is taken in.
type taskKind struct {
	title  string
	brief  func(e *engine, t task, out *briefing)
	submit func(e *engine, t task, d *draft)
}

func kindOf(t task) taskKind {
	kind, _, _ := strings.Cut(t.Kind, ":")
	return map[string]taskKind{
		kindProfile:  {"Describe the product", (*engine).briefProfile, (*engine).submitProfile},
		kindDiscover: {"Find the call sites", (*engine).briefDiscover, (*engine).submitDiscover},
		kindTriage:   {"Prepare the plan", (*engine).briefTriage, (*engine).submitTriage},
		kindSite:     {"Analyse", (*engine).briefSite, (*engine).submitSite},
		kindFix:      {"Amend", (*engine).briefFix, (*engine).submitFix},
		kindGraders:  {"Write graders for", (*engine).briefGraders, (*engine).submitGraders},
		kindChains:   {"Find the chains", (*engine).briefChains, (*engine).submitChains},
		kindTaxonomy: {"Group the failure modes", (*engine).briefTaxonomy, (*engine).submitTaxonomy},
		kindCases:    {"Write cases for", (*engine).briefCases, (*engine).submitCases},
	}[kind]
}

func (t task) String() string {
	if t.Owner == "" {
		return t.Kind
	}
	return t.Kind + ":" + t.Owner
}

func (t task) title() string { return strings.TrimSpace(kindOf(t).title + " " + t.Owner) }

// draftFile is where the task's agent writes, relative to the bundle.
func (t task) draftFile() string {
	return bundle.DraftsDir + "/" + bundle.EscapeName(strings.ReplaceAll(t.String(), ":", "-")) + ".yaml"
}

func (e *engine) draftPath(t task) string {
	return filepath.ToSlash(filepath.Join(e.absoluteDir(), t.draftFile()))
}

// dueTask returns the task of that name, unless it is not one that may be worked on now.
func (e *engine) dueTask(name string) (task, error) {
	if strings.HasPrefix(name, kindCases+":") && (e.run.Stop == nil || e.run.Stop.Paused) {
		return e.casesTask(name)
	}
	due := e.due()
	if i := slices.IndexFunc(due, func(t task) bool { return t.String() == name }); i >= 0 {
		return due[i], nil
	}
	if e.run.Stop != nil {
		return task{}, inputErrorf("the run is waiting for the user, so no task is open; end your turn")
	}
	return task{}, inputErrorf("%s is not an open task: it is finished, or has not been agreed to yet. Open tasks: %s", name, choices(project(due, task.String)))
}

func (e *engine) redo(t task) (again, forced bool) {
	forced, again = e.run.Redo[t.String()]
	return again, forced
}

func (e *engine) mustRedo(t task) bool {
	again, _ := e.redo(t)
	return again
}
