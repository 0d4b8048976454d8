package template

import (
	"slices"
	"sync"
)

// Sketches holds an outline of each distinct prompt. It may be added to from several goroutines.
type Sketches struct {
	mutex sync.RWMutex
	byKey map[uint64]*sketch
	// wordings has the words of the sentences in which a slot that was not masked would split a site.
	wordings map[feature][]uint32
}

type sketch struct {
	key         uint64
	features    []feature
	cut, marked bool
	calls       int
}

// NewSketches returns an empty set.
func NewSketches() *Sketches {
	return &Sketches{byKey: map[uint64]*sketch{}, wordings: map[feature][]uint32{}}
}

// Add returns a prompt's key, which is not 0. cut says that the prompt's end is missing.
func (s *Sketches) Add(prompt string, cut bool) uint64 {
	const opening = 3
	r := readers.Get().(*reader)
	defer readers.Put(r)
	sentences, key := r.outline(prompt), uint64(0)
	if cut && len(sentences) > 1 {
		sentences = sentences[:len(sentences)-1]
	}
	if r.marked {
		key = 1
	}
	for _, sentence := range sentences {
		key = mix(key, uint64(sentence.feature))
	}
	key = key&^1 | 2
	if cut {
		key |= 1
	}
	s.mutex.RLock()
	known := s.byKey[key] != nil
	s.mutex.RUnlock()
	if known {
		return key
	}
	added := &sketch{key: key, cut: cut, marked: r.marked, features: make([]feature, len(sentences))}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, sentence := range sentences {
		added.features[i] = sentence.feature
		if (i < opening || sentence.has(directs)) && sentence.words() < int(wordsMask) && s.wordings[sentence.feature] == nil {
			s.wordings[sentence.feature] = slices.DeleteFunc(slices.Clone(sentence.hashes), func(word uint32) bool { return word == 0 })
		}
	}
	s.byKey[key] = added
	return key
}

// IsCut reports whether a key is that of a prompt whose end is missing.
func IsCut(key uint64) bool { return key&1 == 1 }

// families maps each sentence that differs from several others in the same word or two to one feature
// for them all. Two wordings may be two prompts; more are a slot, such as a user's handle.
func (s *Sketches) families() map[feature]feature {
	const leastWordings = 3
	frames := func(f feature, visit func(frame feature)) {
		words := s.wordings[f]
		for width := 1; width <= 2 && len(words)-width >= 3*width; width++ {
			for start := range len(words) - width + 1 {
				if start == 0 && f.has(directs) {
					continue // another verb is another task
				}
				hash := uint64(start)
				for i, word := range words {
					if i < start || i >= start+width {
						hash = mix(hash, uint64(word))
					}
				}
				visit(feature(hash)&^traitsMask | f&directs | feature(len(words)-width))
			}
		}
	}
	members := map[feature]int{}
	for f := range s.wordings {
		frames(f, func(frame feature) { members[frame]++ })
	}
	family := map[feature]feature{}
	for f := range s.wordings {
		most := leastWordings - 1
		frames(f, func(frame feature) {
			if members[frame] > most {
				family[f], most = frame, members[frame]
			}
		})
	}
	for f, frame := range family { // its members open with the same word
		s.wordings[frame] = s.wordings[f]
	}
	return family
}
