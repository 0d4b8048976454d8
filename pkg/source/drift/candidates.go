package drift

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"evals/pkg/base/words"
	"evals/pkg/source/project"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// Candidate is a call that no site of the bundle covers, with an id that is free.
type Candidate struct {
	*scan.Site
	ID string
}

// Candidates lists the calls that are neither a site of the bundle nor dismissed. A call's retries are not listed apart.
func Candidates(r *bundle.Reader, b *bundle.Bundle, result *scan.Result) ([]Candidate, error) {
	c, err := compare(r, b, result)
	if err != nil {
		return nil, err
	}
	return c.candidates(), nil
}

func (c *comparison) candidates() (found []Candidate) {
	taken, wanted := map[string]bool{}, map[string]int{}
	for _, site := range c.b.Sites {
		taken[strings.ToLower(site.ID)] = true
	}
	for i, u := range c.units {
		if !c.claimed[i] {
			found = append(found, Candidate{Site: u[0]})
			wanted[namesFor(u[0])[0]]++
		}
	}
	for i, candidate := range found {
		names := namesFor(candidate.Site)
		id := names[0]
		if taken[id] || wanted[id] > 1 && slices.ContainsFunc(found, func(other Candidate) bool { return other.File != candidate.File && namesFor(other.Site)[0] == id }) {
			id = names[1]
		}
		for base, n := id, 2; taken[id]; n++ {
			id = fmt.Sprintf("%s_%d", base, n)
		}
		found[i].ID, taken[id] = id, true
	}
	return found
}

const (
	// blandNames say nothing of what a function or file is for.
	blandNames words.List = `main run call invoke execute exec handler handle post get put process generate create init index route routes
		app api src lib mod server page action actions stream ask query send complete forward constructor default`
)

const maxWords = 7

// namesFor gives the id that a site should have, and a longer one for when that is taken.
func namesFor(site *scan.Site) [2]string {
	names := strings.Split(site.Function, ".")
	// A callback such as execute is known by the function around it.
	if len(names) > 1 && blandNames.Has(snake(names[len(names)-1])) && names[len(names)-2] != "" && !unicode.IsUpper(rune(names[len(names)-2][0])) {
		names = names[:len(names)-1]
	}
	owner, function := "", names[len(names)-1]
	if len(names) > 1 {
		owner = names[0]
	}
	for file := site.File; (owner == "" || blandNames.Has(strings.ToLower(owner))) && file != "." && file != "/"; file = path.Dir(file) {
		if stem := project.Stem(file); snake(stem) != "" && !strings.ContainsAny(stem, "[(") && stem != "__init__" {
			owner = stem
		}
	}
	if words.List("post get execute handler main").Has(snake(function)) && !blandNames.Has(snake(owner)) {
		function = ""
	}
	long := snake(owner + " " + function)
	if long == "" {
		long = "call"
	}
	if short := snake(function); short != "" && !blandNames.Has(short) {
		return [2]string{short, long}
	}
	return [2]string{long, long}
}

// snake keeps the words that every file system and shell accepts, each once.
func snake(name string) string {
	var kept []string
	for _, word := range words.Split(name) {
		if len(kept) < maxWords && len(word) < 24 && !slices.Contains(kept, word) && !strings.ContainsFunc(word, func(r rune) bool { return r > 'z' }) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, "_")
}
