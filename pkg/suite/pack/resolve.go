package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/suite/bundle"
)

// Selection says which packs are wanted, besides those that are always on.
type Selection struct {
	// Recommended holds the packs whose signals hold for the product.
	Recommended []string
	// Add and Remove are the user's --pack and --no-pack.
	Add, Remove []string
}

// Resolve returns the entries of packs.yaml, without answers, for the selected packs and all that they depend on.
func (s Set) Resolve(selection Selection) ([]bundle.Pack, error) {
	if err := s.checkSelection(selection); err != nil {
		return nil, err
	}
	var queue []string
	for _, p := range s {
		wanted := p.AppliesWhen.Always || slices.Contains(selection.Add, p.ID) || slices.Contains(selection.Recommended, p.ID)
		if wanted && !slices.Contains(selection.Remove, p.ID) {
			queue = append(queue, p.ID)
		}
	}
	var problems []error
	for i := 0; i < len(queue); i++ {
		for _, needed := range s.Get(queue[i]).Dependencies {
			switch {
			case s.Get(needed) == nil:
				problems = append(problems, fmt.Errorf("the pack %s depends on %s, which is not installed; the packs are %s", queue[i], needed, s.ids()))
			case slices.Contains(selection.Remove, needed):
				problems = append(problems, fmt.Errorf("the pack %s depends on %s, which --no-pack leaves out; keep both or leave out both", queue[i], needed))
			case !slices.Contains(queue, needed):
				queue = append(queue, needed)
			}
		}
	}
	var entries []bundle.Pack
	for _, p := range s {
		if !slices.Contains(queue, p.ID) {
			continue
		}
		for _, earlier := range entries {
			if slices.Contains(p.Conflicts, earlier.ID) || slices.Contains(earlier.Conflicts, p.ID) {
				problems = append(problems, fmt.Errorf("the packs %s and %s conflict; leave one out with --no-pack", earlier.ID, p.ID))
			}
		}
		entries = append(entries, p.entry(slices.Contains(selection.Add, p.ID)))
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return entries, nil
}

func (s Set) checkSelection(selection Selection) error {
	var problems []error
	for _, id := range slices.Concat(selection.Recommended, selection.Add, selection.Remove) {
		if s.Get(id) == nil {
			problems = append(problems, fmt.Errorf("there is no pack %q; the packs are %s", id, s.ids()))
		}
	}
	for _, id := range selection.Remove {
		if slices.Contains(selection.Add, id) {
			problems = append(problems, fmt.Errorf("both --pack and --no-pack name %s", id))
		} else if id == baseline {
			problems = append(problems, fmt.Errorf("the pack %s is always on, and cannot be left out", id))
		}
	}
	return errors.Join(problems...)
}

// baseline is the one pack that --no-pack cannot remove.
const baseline = "quality"

func (s Set) ids() string {
	return strings.Join(lists.Map(s, func(p *Pack) string { return p.ID }), ", ")
}

func (p *Pack) entry(explicit bool) bundle.Pack {
	entry := bundle.Pack{
		ID: p.ID, Name: p.Name, Version: p.Version, TierHint: p.TierHint, EnabledBy: "auto",
		ComplianceTags: p.ComplianceTags, ContentDigest: p.Digest, Dependencies: p.Dependencies, Conflicts: p.Conflicts,
	}
	if explicit {
		entry.EnabledBy = "explicit"
	}
	return entry
}
