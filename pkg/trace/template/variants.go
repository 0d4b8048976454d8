package template

import "slices"

// joinVariants joins the sets that do the same task under slightly different rules, as one prompt does with each
// customer's settings. Cores has the sentences that each set's prompts share.
func (s *Sketches) joinVariants(sets [][]*sketch, cores [][]feature) (joinedSets [][]*sketch, joinedCores [][]feature) {
	const mostCompared, sharedPerOwn = 64, 3
	withTask := map[uint64][]int{}
	for i, core := range cores {
		task := uint64(0)
		for _, f := range core {
			if !s.isSetting(f) {
				task += mix(0, uint64(f))
			}
		}
		at := slices.IndexFunc(withTask[task], func(other int) bool {
			shared := summarize(common(core, joinedCores[other]))
			own := max(summarize(core).words, summarize(joinedCores[other]).words) - shared.words
			return shared.directedWords > 0 && sharedPerOwn*own <= shared.words
		})
		if at >= 0 {
			other := withTask[task][at]
			joinedSets[other], joinedCores[other] = slices.Concat(joinedSets[other], sets[i]), common(core, joinedCores[other])
			continue
		}
		if len(withTask[task]) < mostCompared {
			withTask[task] = append(withTask[task], len(joinedSets))
		}
		joinedSets, joinedCores = append(joinedSets, sets[i]), append(joinedCores, core)
	}
	return joinedSets, joinedCores
}

// isSetting reports whether a sentence is a short statement or a rule on how to behave, and so sets no task.
func (s *Sketches) isSetting(f feature) bool {
	const shortStatement = 6
	if words := s.wordings[f]; f.has(directs) {
		return len(words) > 0 && cues().restricting[words[0]]
	}
	return f.words() <= shortStatement
}

func common(a, b []feature) []feature {
	return slices.DeleteFunc(slices.Clone(a), func(f feature) bool { return !slices.Contains(b, f) })
}
