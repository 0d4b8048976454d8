package machine

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/redact"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/source/drift"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

type candidateFacts struct {
	siteFacts
	Function    string   `json:"function,omitempty"`
	Via         []string `json:"through_wrappers,omitempty"`
	Dispatch    []string `json:"may_dispatch_on,omitempty"`
	PromptAt    []string `json:"prompt_found_at,omitempty"`
	SystemStart string   `json:"system_prompt_starts,omitempty"`
	UserStart   string   `json:"user_prompt_starts,omitempty"`
	SpanNames   []string `json:"names_in_traces,omitempty"`
}

func (e *engine) briefDiscover(_ task, out *briefing) {
	out.prompt(kindDiscover)
	if hint := e.b.Meta.ProductHint; hint != "" {
		out.facts("What is known of the product", hint)
	}
	candidates := filter(e.b.Sites, isProvisional)
	if len(candidates) == 0 {
		out.say("The scan has no new candidates, so all that is left is to look for what it misses.")
	}
	out.facts("Candidates (an id that starts with sha:: was seen only in traces)", project(candidates, func(s *bundle.Site) candidateFacts {
		start := func(prompt string) string { return words.Clip(words.Line(prompt), 140) }
		return candidateFacts{siteInBrief(s), s.Function, s.Via, s.Dispatch, s.PromptSources[:min(len(s.PromptSources), 6)], start(s.SystemPrompt), start(s.UserPrompt), s.ObservedNames}
	}))
	if settled := filter(e.b.Sites, func(s *bundle.Site) bool { return !s.Provisional }); len(settled) > 0 {
		out.say("The suite has the sites below already. They keep their ids. List one only to correct it, or to join a candidate to it; dismiss one only if the product no longer makes that call.")
		out.facts("Settled sites", project(settled, func(s *bundle.Site) string { return s.ID + ": " + s.UseCase + " (" + location(s) + ")" }))
		out.facts("How the source has changed since", driftLines(e.drift()))
	}
	out.facts("Span names from the user's telemetry that match no site yet; give each that you can place as an expected span", e.run.SpanNames)
}

func isProvisional(s *bundle.Site) bool { return s.Provisional }

// foundSite is one item of a discovery draft.
type foundSite struct {
	Site      bundle.Site `yaml:",inline"`
	From      []string    `yaml:"from"`
	MultiTurn bool        `yaml:"multi_turn"`
	UserAt    []string    `yaml:"user_at"`
}

var siteIDPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`) })

func (e *engine) submitDiscover(t task, d *draft) {
	d.decode(kindDiscover, d.root, &struct{}{})
	d.distinct(items(d.root, "call_sites"), "id")
	found := project(items(d.root, "call_sites"), d.foundSite)
	uses := map[string]int{}
	for _, f := range found {
		for _, source := range f.From {
			uses[source]++
		}
	}
	_, force := e.redo(t)
	dismissed := d.dismissals(uses, force)
	for _, candidate := range filter(e.b.Sites, isProvisional) {
		if uses[candidate.ID] == 0 && dismissed[candidate.ID] == "" {
			d.fail(at(d.root, "call_sites"), "candidate", "the candidate %s (%s) is in no site's from, and is not dismissed", candidate.ID, location(candidate))
		}
	}
	if d.failed() {
		return
	}

	source := e.scan()
	for _, id := range slices.Sorted(maps.Keys(dismissed)) {
		e.dismiss(id, dismissed[id])
	}
	e.rereadPrompts(source)
	drift.ForgetReport(e.tx)
	e.moveCandidates(found, maps.Clone(uses))
	for _, f := range found {
		e.confirm(f, source, slices.ContainsFunc(f.From, func(id string) bool { return uses[id] > 1 }))
	}
	e.reload()
	e.run.FoundNothing = len(e.b.Sites) == 0
	delete(e.lock.Steps, stepDiscovery)
}

// foundSite checks one item, and fills in from the source what it only points at.
func (d *draft) foundSite(node *yaml.Node) *foundSite {
	f := read[foundSite](node)
	site := &f.Site
	d.oneOf(yamldoc.Get(node, "from"), "a candidate", append(project(filter(d.b.Sites, isProvisional), siteID), site.ID))
	f.From = unique(filter(append([]string{site.ID}, f.From...), func(id string) bool { return d.b.Site(id) != nil }))
	if d.b.Site(site.ID) == nil && (!siteIDPattern().MatchString(site.ID) || site.ID == "chain" || site.ID == targetAll || bundle.CheckID(site.ID) != nil) {
		d.fail(at(node, "id"), "id", "%q cannot be a site's id; use snake_case words that name the job", site.ID)
	}
	if where, ok := d.cite(yamldoc.Get(node, "at"), true); ok {
		lines, _ := d.lines(where.file) // cite has read it
		const context = 10
		excerpt := lines[max(0, where.first-1-context):min(len(lines), where.first+context)]
		site.FileHint, site.LineHint, site.SurroundingCode = where.file, where.first, d.quotable(node, where.file, words.Clip(strings.Join(excerpt, "\n"), 3000))
	} else if len(f.From) == 0 && yamldoc.IsNull(yamldoc.Get(node, "at")) {
		d.fail(node, "citation", "%s replaces no candidate, so it needs at: path:line", site.ID)
	}
	site.SystemPrompt = cmp.Or(redact.Text(site.SystemPrompt), d.quotePrompt(site, items(node, "system_at")))
	site.UserPrompt = d.quotePrompt(site, items(node, "user_at"))
	d.quotePrompt(site, items(node, "also_at")) // watched for drift, but no part of either text
	d.checkSpans(node)
	return f
}

// dismissals returns the reason for each site that is to go.
func (d *draft) dismissals(uses map[string]int, force bool) map[string]string {
	reasons := map[string]string{}
	for _, node := range items(d.root, "dismissed") {
		id := yamldoc.Get(node, "id")
		d.oneOf(id, "a candidate or a site", d.siteIDs())
		site := d.b.Site(yamldoc.Scalar(id))
		if site == nil {
			continue
		}
		reasons[site.ID] = yamldoc.Scalar(yamldoc.Get(node, "reason"))
		if uses[site.ID] > 0 {
			d.fail(id, "candidate", "%s is both dismissed and used by a site", site.ID)
		}
		if slices.ContainsFunc(d.b.FailureModesOf(site.ID), func(f *bundle.FailureMode) bool { return !d.mayRemove(f, force) }) ||
			slices.ContainsFunc(d.b.DimensionsOf(site.ID), func(q *bundle.Dimension) bool { return !d.mayRemove(q, force) }) ||
			slices.ContainsFunc(d.chainsThrough(site.ID), func(c *bundle.Chain) bool { return !d.mayRemoveChain(c, force) }) {
			d.fail(id, "edited", "people have edited %s or a chain through it, so only they can remove it; keep it", site.ID)
		}
	}
	return reasons
}

func (e *engine) chainsThrough(site string) []*bundle.Chain {
	return filter(e.b.Chains, func(c *bundle.Chain) bool { return slices.Contains(c.CallSiteIDs, site) })
}

func (e *engine) dismiss(id, reason string) {
	for _, chain := range e.chainsThrough(id) {
		e.removeChain(chain)
		delete(e.lock.Steps, stepWrapUp)
	}
	for _, failure := range e.b.FailureModesOf(id) {
		e.removeWithGrader(failure)
	}
	for _, dimension := range e.b.DimensionsOf(id) {
		e.removeWithGrader(dimension)
	}
	e.reload()
	e.try(drift.Dismiss(e.tx, e.b.Site(id), reason))
	e.try(e.tx.RemoveSite(e.b, id))
	delete(e.run.Redo, task{kindSite, id}.String())
}

// moveCandidates gives each found site what its candidates have gathered. The last to use a candidate takes it; the others get copies.
func (e *engine) moveCandidates(found []*foundSite, usesLeft map[string]int) {
	for _, f := range found {
		sources := filter(f.From, func(id string) bool { return id != f.Site.ID })
		// One from the code goes first, so that the site has its location and the traces are merged into it.
		slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(e.b.Site(b).LineHint, e.b.Site(a).LineHint) })
		for _, source := range sources {
			if usesLeft[source]--; usesLeft[source] == 0 {
				e.try(e.tx.MoveSite(e.b, source, f.Site.ID))
			} else {
				e.try(e.tx.CopySite(e.b, source, f.Site.ID))
			}
		}
	}
}

// confirm settles a site. One that is a branch of a split does not inherit the prompt of the whole.
func (e *engine) confirm(f *foundSite, source *scan.Result, split bool) {
	found, site := &f.Site, e.b.Site(f.Site.ID)
	if site == nil {
		site = &bundle.Site{ID: found.ID, DiscoveredAt: e.tx.Stamp()}
	}
	if split && site.Observed == nil {
		site.SystemPrompt, site.UserPrompt, site.Dispatch = "", "", nil
	}
	// A settled site keeps its fingerprint, or a change that nobody has analysed would stop being drift.
	watch := site.Provisional || !site.Watched()
	site.Provisional, site.UseCase, site.Invocation, site.Provider = false, found.UseCase, found.Invocation, found.Provider
	site.Model, site.SystemPrompt = cmp.Or(found.Model, site.Model), cmp.Or(found.SystemPrompt, site.SystemPrompt)
	if found.FileHint != "" {
		site.FileHint, site.LineHint, site.SurroundingCode = found.FileHint, found.LineHint, found.SurroundingCode
	}
	if found.SystemPrompt+found.UserPrompt != "" {
		site.PromptSources = found.PromptSources
	} else {
		site.PromptSources = unique(slices.Concat(site.PromptSources, found.PromptSources))
	}
	if f.MultiTurn {
		site.DefaultGradeMode = bundle.PerConversation
	}
	if found.ExpectedSpans != nil && !slices.ContainsFunc(site.ExpectedSpans, isObserved) {
		site.ExpectedSpans = e.sourced(found.ExpectedSpans)
	}
	if watch {
		drift.Watch(site, source)
	}
	if f.UserAt != nil { // an empty list says that there is no template
		site.UserPrompt = found.UserPrompt
	}
	e.try(e.tx.Put(site))
}
