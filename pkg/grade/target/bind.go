package target

import (
	"slices"
	"strings"

	"evals/pkg/grade/rows"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/ingest"
)

// bind sets each call's CallSiteID where it can be told, and returns how many were told by their cases.
//
// A prompt that has been rewritten matches no site, and that is when the cases matter most. If a run lacks calls
// of just one of its sites and has just one unknown prompt, that prompt is the site's, unless another case claims it for another.
func bind(b *bundle.Bundle, attempts []*Attempt) (byCase int) {
	matcher := ingest.NewMatcher(b.Sites)
	bundle.InParallel(len(attempts), func(i int) {
		for _, c := range attempts[i].Calls {
			if site := matcher.Match(c); site != nil {
				c.CallSiteID = site.ID
			}
		}
	})
	// What one case settles may leave another with a single unknown prompt.
	for before := -1; before < byCase; {
		before = byCase
		claims := claimsOf(b, attempts)
		for _, a := range attempts {
			for _, c := range a.unbound() {
				if sites := claims[rows.Instructions(&c.Row)]; len(sites) == 1 {
					c.CallSiteID = sites[0]
					byCase++
				}
			}
		}
	}
	return byCase
}

// claimsOf gives the sites that the cases point to, for each unknown prompt.
func claimsOf(b *bundle.Bundle, attempts []*Attempt) map[string][]string {
	claims := map[string][]string{}
	for _, a := range attempts {
		unbound, missing := a.unbound(), a.missing(b)
		if a.Err != nil || len(unbound) == 0 || len(missing) != 1 {
			continue
		}
		if slices.ContainsFunc(unbound, func(c *llm.Call) bool { return !samePrompt(c, unbound[0]) }) {
			continue
		}
		for _, c := range unbound {
			if unknown := rows.Instructions(&c.Row); !slices.Contains(claims[unknown], missing[0]) {
				claims[unknown] = append(claims[unknown], missing[0])
			}
		}
	}
	return claims
}

// samePrompt compares system prompts or else, since data stands among the instructions, asks that half the lines be shared.
func samePrompt(a, b *llm.Call) bool {
	if a.System+b.System != "" {
		return a.System == b.System
	}
	linesOf := func(c *llm.Call) map[string]bool {
		lines := map[string]bool{}
		for line := range strings.Lines(rows.Instructions(&c.Row)) {
			lines[strings.TrimSpace(line)] = true
		}
		delete(lines, "")
		return lines
	}
	ours, theirs, shared := linesOf(a), linesOf(b), 0
	for line := range ours {
		if theirs[line] {
			shared++
		}
	}
	return shared == len(ours) && shared == len(theirs) || shared > 1 && 2*shared >= min(len(ours), len(theirs))
}

func (a *Attempt) unbound() []*llm.Call { return a.callsOf("") }

func (a *Attempt) callsOf(site string) []*llm.Call {
	return slices.DeleteFunc(slices.Clone(a.Calls), func(c *llm.Call) bool { return c.CallSiteID != site })
}

// sites returns the case's site, or the steps of its chain.
func (a *Attempt) sites(b *bundle.Bundle) []string {
	if chain := b.Chain(a.Case.Owner); chain != nil {
		return slices.Compact(slices.Clone(chain.CallSiteIDs))
	}
	return []string{a.Case.Owner}
}

// missing returns those of the case's sites that were not called.
func (a *Attempt) missing(b *bundle.Bundle) []string {
	return slices.DeleteFunc(a.sites(b), func(site string) bool { return len(a.callsOf(site)) > 0 })
}
