package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/grade/run"
	"evals/pkg/llm"
	"evals/pkg/llm/wire"
	"evals/pkg/suite/bundle"
)

// recorded is one call of the input.
type recorded struct {
	*llm.Call
	// rank comes from the request alone. So the order of the calls owes nothing to their time or their outcome, and is the same each time.
	rank string
	// outcomes line up with the site's graders, once the call has been graded.
	outcomes []bundle.Outcome
}

// counter counts things by a reason.
type counter map[string]int

func (c counter) groups() (groups []results.Group) {
	const most = 10
	for i, what := range slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) }) {
		if i < most {
			groups = append(groups, results.Group{What: words.Line(what), Rows: c[what]})
		} else {
			groups[most-1] = results.Group{What: "other reasons", Rows: groups[most-1].Rows + c[what]}
		}
	}
	return groups
}

// read draws each site's calls, and counts those that cannot be asked again.
func (p *Plan) read() error {
	for item, err := range p.Source {
		if err != nil {
			return err
		}
		site := p.sites[item.CallSiteID]
		if site != nil {
			site.traffic++
		} else if p.bundle.Site(item.CallSiteID) != nil {
			continue // the user chose other sites
		}
		if why := p.whyLeftOut(item, site); why != "" {
			if p.leftOut[why]++; site != nil && (item.Call == nil || !item.Call.Failed) {
				site.leftOut++
			}
			continue
		}
		call := *item.Call
		call.Row = item.Row
		request, _ := json.Marshal([]any{call.Sent.API, call.System, call.Messages, call.Options}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // it was read from JSON
		sum := sha256.Sum256(fmt.Append(request, p.Seed))
		at, repeat := slices.BinarySearchFunc(site.calls, string(sum[:]), func(r *recorded, rank string) int { return cmp.Compare(r.rank, rank) })
		if repeat {
			p.leftOut["it repeats another call's request"]++
		} else if at < p.Sample {
			site.calls = slices.Insert(site.calls[:min(len(site.calls), p.Sample-1)], at, &recorded{Call: &call, rank: string(sum[:])})
		}
	}
	return nil
}

func (p *Plan) whyLeftOut(item *rows.Item, site *callSite) string {
	switch {
	case item.Skip != "":
		return item.Skip
	case site == nil:
		return "it matches no call site"
	case item.Call == nil || len(item.Messages) == 0:
		return "it is a row without a request; give recordings or traces"
	case item.Call.Failed:
		return "the call failed"
	case len(site.graders) == 0:
		return "no grader of single calls can run at its site"
	case !item.WholeRequest && !p.AllowPartial:
		return "the trace may lack tools, settings or earlier turns; evals record keeps all, and --allow-partial sends what is there"
	case !p.Unredacted && wire.Attachments(&item.Row) != nil:
		return "it has an image or a file, which cannot be redacted; --unredacted sends it"
	}
	return ""
}

// callSite is a site with its calls, and the graders that can decide them.
type callSite struct {
	*bundle.Site
	calls []*recorded
	// traffic counts its calls in the input, and leftOut those that were answered and cannot be asked again.
	traffic, leftOut int
	sources          []*bundle.Grader
	graders          []*run.Grader
	// unchecked names the graders that would run if the user allowed it.
	unchecked string
}

// newSite also returns the graders that need more than one call.
func newSite(b *bundle.Bundle, source *bundle.Site, filter run.Filter, tools run.Tools) (site *callSite, beyond []string) {
	site = &callSite{Site: source}
	var idle []string
	why := ""
	for _, g := range b.Graders {
		summary, admitted := filter.Describe(b, g)
		chain := b.Chain(summary.Owner)
		switch inChain := chain != nil && slices.Contains(chain.CallSiteIDs, source.ID); {
		case !admitted || g.Disabled != "" || summary.Owner != source.ID && !inChain:
		case inChain || summary.Scope == bundle.ScopeTrace || g.Kind == bundle.KindAgentic:
			beyond = append(beyond, bundle.SubjectID(g.ID))
		default:
			if grader := run.Prepare(b, g, tools); grader.Idle != nil {
				idle, why = append(idle, bundle.SubjectID(g.ID)), cmp.Or(why, grader.Idle.Reason)
			} else {
				site.sources, site.graders = append(site.sources, g), append(site.graders, grader)
			}
		}
	}
	if idle != nil {
		site.unchecked = fmt.Sprintf("%s did not run (%s: %s); --kind or --grader leaves graders out", words.Count(len(idle), "grader"), idle[0], words.Line(why))
	}
	return site, beyond
}
