package ingest

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
	"evals/pkg/trace/template"
)

// Matcher binds calls to a bundle's sites. It may be used from several goroutines.
type Matcher struct {
	sites []*candidate
	// byID also has the ids under which calls without a prompt were imported into a site.
	byID map[string]*bundle.Site
	// readsUser says that some site is known by the text of its user message.
	readsUser bool
}

type candidate struct {
	*bundle.Site
	written, user *template.Pattern
	// observed has the templates learned from traces, and those of the sites that were merged into this one.
	observed []*template.Pattern
	names    []string
}

// NewMatcher prepares to match against the sites.
func NewMatcher(sites []*bundle.Site) *Matcher {
	m := &Matcher{byID: map[string]*bundle.Site{}}
	for _, site := range sites {
		c := &candidate{Site: site, written: template.Compile(site.SystemPrompt), user: template.Compile(site.UserPrompt)}
		for _, prompt := range append([]string{site.ObservedPrompt}, site.OtherPrompts...) {
			if prompt != site.SystemPrompt && prompt != "" {
				c.observed = append(c.observed, template.Compile(prompt))
			}
		}
		c.names = slices.DeleteFunc([]string{plainName(site.ID), plainName(lastName(site.Function))}, func(name string) bool { return name == "" })
		m.sites, m.readsUser = append(m.sites, c), m.readsUser || c.user != nil
		for _, id := range site.ImportedAs {
			m.byID[id] = site
		}
	}
	for _, site := range sites {
		m.byID[site.ID] = site
	}
	return m
}

// Match returns the site that made the call, or nil if none did or several could have.
// The site's own tag decides first, then the prompt, and then names and the place in the code.
func (m *Matcher) Match(c *llm.Call) *bundle.Site {
	if site := m.byID[c.TaggedSite]; site != nil && c.TaggedSite != "" {
		return site
	}
	hasSystem := strings.TrimSpace(c.System) != "" && !isBlanked(c.System)
	if fitting := m.byPrompt(c, hasSystem); len(fitting) == 1 {
		return fitting[0].Site
	} else if len(fitting) > 1 {
		return only(best(fitting, func(site *candidate) int { return 1 + site.evidence(c) }))
	}
	if !hasSystem {
		if site := m.byID[idByName(c.Labels)]; site != nil {
			return site
		}
	}
	named := best(m.sites, func(site *candidate) int {
		// The code's prompt may have been edited since, but a site known from traces alone is its prompt.
		evidence, contradicted := site.evidence(c), hasSystem && site.written != nil
		if evidence < byEnclosingName || contradicted && (evidence < byOwnName || site.SystemPrompt == site.ObservedPrompt) ||
			hasSystem && site.written == nil && site.FileHint == "" && site.Observed != nil {
			return 0
		}
		return evidence
	})
	if len(named) == 0 && isBlanked(c.System) {
		return m.byID[blankedSite]
	}
	return only(named)
}

func (m *Matcher) byPrompt(c *llm.Call, hasSystem bool) []*candidate {
	system, user := template.Prepare(c.System, c.SystemCut), ""
	if m.readsUser || !hasSystem {
		user = userText(c)
	}
	asked := template.Prepare(user, false)
	return best(m.sites, func(site *candidate) int {
		if !hasSystem { // instructions then stand in the user's message
			return max(site.user.Fit(asked), site.written.Fit(asked))
		}
		fit := site.written.Fit(system)
		for _, observed := range site.observed {
			fit = max(fit, observed.Fit(system))
		}
		if fit == 0 && site.written != nil {
			return 0
		}
		return fit + site.user.Fit(asked)
	})
}

// userText is the first and the last thing that the user said, which is where a template would be.
func userText(c *llm.Call) string {
	var first, last string
	for _, message := range c.Messages {
		if message.Role == llm.RoleUser && first == "" {
			first = message.Content
		} else if message.Role == llm.RoleUser {
			last = message.Content
		}
	}
	return first + "\n" + last
}

// best returns the sites that share the highest positive score.
func best(sites []*candidate, score func(*candidate) int) (winners []*candidate) {
	highest := 1
	for _, site := range sites {
		if points := score(site); points > highest {
			highest, winners = points, append(winners[:0], site)
		} else if points == highest {
			winners = append(winners, site)
		}
	}
	return winners
}

func only(sites []*candidate) *bundle.Site {
	if len(sites) != 1 {
		return nil
	}
	return sites[0].Site
}

// Evidence other than the prompt. Each kind outweighs all those before it.
const (
	byModel = 1 << iota
	byEnclosingName
	byTag
	byOwnName
	byLine
)

func (s *candidate) evidence(c *llm.Call) (evidence int) {
	const nearLines = 5
	if s.Model != "" && s.Model == c.RequestModel {
		evidence |= byModel
	}
	for _, expected := range s.ExpectedSpans {
		key, isTag := strings.CutPrefix(expected.MatchField, "metadata.")
		switch pattern := expected.MatchPattern; {
		case expected.MatchField == "model" && (glob(pattern, c.RequestModel) || glob(pattern, c.Model)):
			evidence |= byModel
		case isTag && expected.Source != bundle.SpanObserved && glob(pattern, c.Metadata[key]), // one that was merely seen may be on every call
			expected.MatchField == "trace_id" && glob(pattern, c.TraceID):
			evidence |= byTag
		}
	}
	if s.isCalled(c.SiteName) || !telemetry.IsSDKName(c.SpanName) && s.isCalled(c.SpanName) || c.SiteName != "" && slices.Contains(s.ObservedNames, c.SiteName) {
		evidence |= byOwnName
	}
	if s.isCalled(c.ParentName) || s.isCalled(lastName(c.CodeFunction)) {
		evidence |= byEnclosingName
	}
	file := "/" + strings.ReplaceAll(c.CodeFile, `\`, "/")
	if s.FileHint != "" && strings.HasSuffix(file, "/"+path.Clean(s.FileHint)) && c.CodeLine > 0 && max(c.CodeLine-s.LineHint, s.LineHint-c.CodeLine) <= nearLines {
		evidence |= byLine
	}
	return evidence
}

// isCalled reports whether a name is the site's id or function, or one that it is expected to have.
func (s *candidate) isCalled(name string) bool {
	return name != "" && (slices.Contains(s.names, plainName(name)) || slices.ContainsFunc(s.ExpectedSpans, func(expected bundle.ExpectedSpan) bool {
		return expected.MatchField == "name" && glob(expected.MatchPattern, name)
	}))
}

// plainName makes triageTicket, triage_ticket and "Triage ticket" the same.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func lastName(qualified string) string { return qualified[strings.LastIndexAny(qualified, ".:/#")+1:] }

// glob matches * and ?, to which a slash is a character like any other.
func glob(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") || text == "" {
		return pattern == text && text != ""
	}
	escaped := strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00").Replace(pattern)
	matched, _ := path.Match(escaped, strings.ReplaceAll(text, "/", "\x00")) // the pattern is well formed
	return matched
}
