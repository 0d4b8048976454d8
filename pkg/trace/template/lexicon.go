package template

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// cue is what a word signals. In a language without cues, frequency and layout decide alone.
type cue uint16

const (
	// opens starts an instruction, and plain starts none although an object may follow it.
	opens cue = 1 << iota
	plain
	// An article, a determiner or, outside English, an object word shows that the word before it is a verb.
	article
	determiner
	object
	// role makes an instruction of any sentence, and points announces a document.
	role
	points
	// In a heading or a tag, data says that data follows, and rules that it has ended.
	data
	rules
	// A heading is personal if it has such a word, or names a person and something that a person has: "Customer settings".
	personal
	person
	owned
	calendar
	honorific
	// particle goes on with the name or the time before it.
	particle
)

//go:embed lexicon.txt
var lexiconText string

type lexicon struct {
	words map[string]cue
	// restricting has the hashes of the words that open a rule on how to behave.
	restricting map[uint32]bool
	// Where cues are parts of words: the endings of imperatives, the starts and ends of instructions, and cues at any place.
	verbEndings, sentenceStarts, sentenceEnds []string
	inner                                     map[cue][]string
}

var cues = sync.OnceValue(func() *lexicon {
	kinds := map[string]cue{
		"opens": opens, "plain": plain, "article": article, "determiner": determiner, "object": object, "role": role,
		"points": points, "data": data, "rules": rules, "personal": personal, "person": person, "owned": owned,
		"calendar": calendar, "honorific": honorific, "particle": particle,
	}
	l := &lexicon{words: make(map[string]cue, 1024), inner: map[cue][]string{}, restricting: map[uint32]bool{}}
	for line := range strings.Lines(lexiconText) {
		kind, list, _ := strings.Cut(line, " ")
		switch words := strings.Fields(list); kind {
		case "#":
		case "restricts":
			for _, word := range words {
				l.restricting[hashWord(word)] = true
			}
		case "verb-ending":
			l.verbEndings = append(l.verbEndings, words...)
		case "sentence-start":
			l.sentenceStarts = append(l.sentenceStarts, words...)
		case "sentence-end":
			l.sentenceEnds = append(l.sentenceEnds, words...)
		case "inner-points", "inner-data", "inner-rules":
			signal := kinds[strings.TrimPrefix(kind, "inner-")]
			l.inner[signal] = append(l.inner[signal], words...)
		default:
			for _, word := range words {
				l.words[word] |= kinds[kind]
			}
		}
	}
	return l
})

func endsWithAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// opensInstruction judges a sentence by its first word, in lower case, and the text after that.
func (l *lexicon) opensInstruction(word, rest string) bool {
	const shortestForeignVerb = 5 // most shorter words before an article are prepositions
	if signals := l.words[word]; signals&(opens|plain) != 0 {
		return signals&opens != 0
	}
	// Any other verb shows by the object after it: "Escalate the case".
	next, _, _ := strings.Cut(rest, " ")
	if next == "Sie" {
		next = "sie"
	}
	if after := l.words[next]; after&(article|determiner) != 0 || after&object != 0 && len(word) >= shortestForeignVerb && !endsWithAny(word, "ndo", "mente", "ment") {
		return !endsWithAny(word, "ing", "ed", "ly", "s") || strings.HasSuffix(word, "ss")
	}
	return endsWithAny(word, l.verbEndings...)
}

// isEastAsian reports whether text has a script whose cues are parts of words.
func isEastAsian(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= firstIdeograph })
}

// eastAsianTraits judges a whole sentence.
func (l *lexicon) eastAsianTraits(text string) (traits feature) {
	text = strings.TrimFunc(text, notLetter)
	if endsWithAny(text, l.sentenceEnds...) || slices.ContainsFunc(l.sentenceStarts, func(start string) bool { return strings.HasPrefix(text, start) }) {
		traits |= directs
	}
	if l.holds(text, points) {
		traits |= pointsAtData
	}
	return traits
}

func (l *lexicon) holds(text string, signal cue) bool {
	return slices.ContainsFunc(l.inner[signal], func(part string) bool { return strings.Contains(text, part) })
}

// inHeading gathers the cues of a heading or a tag.
func (l *lexicon) inHeading(heading string) (signals cue) {
	if heading == "" {
		return 0
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(heading), notLetter) {
		signals |= l.words[word]
	}
	if signals&personal != 0 && signals&rules == 0 || signals&person != 0 && signals&owned != 0 {
		return personal | data
	}
	if signals &^= personal; isEastAsian(heading) {
		for _, signal := range [...]cue{data, rules} {
			if l.holds(heading, signal) {
				signals |= signal
			}
		}
	}
	return signals
}

// inTag is inHeading for a tag's name, where a word such as "patient" is personal by itself.
func (l *lexicon) inTag(name string) cue {
	if l.words[strings.TrimPrefix(name, "current_")]&person != 0 {
		return personal | data
	}
	return l.inHeading(name)
}

func (l *lexicon) startsInstruction(line string) bool {
	word, rest, _ := strings.Cut(strings.TrimLeftFunc(line, notLetter), " ")
	if isEastAsian(word) {
		first, _, _ := strings.Cut(line, "。")
		if l.eastAsianTraits(first).has(directs) {
			return true
		}
	}
	return l.opensInstruction(strings.ToLower(strings.TrimRightFunc(word, notLetter)), rest)
}
