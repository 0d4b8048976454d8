package scan

import (
	"path"
	"slices"
	"strings"

	"evals/pkg/source/project"
)

// climbScripts replaces each command in a shell function that is handed its prompt with the calls of that function.
func (s *scanner) climbScripts(calls []*call) []*call {
	callers, lifted := map[string][]*call{}, map[string][]*call{}
	var climb func(calls []*call) []*call
	climb = func(calls []*call) (sites []*call) {
		for _, c := range calls {
			if c.file != nil || c.function == "" || c.words() >= purposeWords {
				sites = append(sites, c)
				continue
			}
			key := c.File + ":" + c.function
			if _, done := callers[key]; !done {
				callers[key] = s.callersInScripts(c)
				lifted[key] = climb(callers[key])
			}
			for _, caller := range callers[key] {
				caller.below = append(caller.below, c)
			}
			if !c.request && !c.isAuthor() && len(callers[key]) == 0 {
				continue // a wrapper that nothing calls
			}
			if authors := countAuthors(lifted[key]); authors == 0 || authors == 1 && c.words() >= ownWords {
				sites = append(sites, c)
			} else if !slices.Contains(sites, lifted[key][0]) {
				sites = append(sites, lifted[key]...)
			}
		}
		return sites
	}
	return climb(calls)
}

func countAuthors(calls []*call) int {
	return len(slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return !c.isAuthor() }))
}

func (c *call) isAuthor() bool { return c.words() >= ownWords || c.facts.NamesPrompt }

// callersInScripts finds the calls of the function around a command: in its script, and in those that name that script.
func (s *scanner) callersInScripts(c *call) (callers []*call) {
	for _, source := range s.Sources {
		if source.Form != project.Shell && source.Form != project.PowerShell {
			continue
		}
		sc := s.scriptOf(source)
		if sc.callee = c.function; strings.Contains(sc.text, sc.callee) && (sc.path == c.File || strings.Contains(sc.text, path.Base(c.File))) {
			callers = append(callers, slices.DeleteFunc(s.inScript(sc), func(caller *call) bool { return caller.function == c.function })...)
		}
	}
	return callers
}
