package template

import (
	"strings"
	"sync"
	"sync/atomic"

	"evals/pkg/base/pattern"
)

// slotPattern matches a slot in the syntax of any usual language, and the dots of an abridged prompt.
var slotPattern = pattern.Lazy(`\{\{[^{}]*\}\}|\{%[^{}]*%\}|<%[^%]*%>|[$#]\{[^{}]*\}|\{(?:[\w.][^{}\n]*)?\}|\\\([^()]*\)|\$[A-Za-z_]\w*|` +
	`%(?:\(\w+\)|\d+\$|\[\d+\])?[-+#0]?\d*(?:\.\d+)?[sdvqfr]\b|\.\.\.|…`)

// Pattern is a template that prompts can be held against.
type Pattern struct {
	sentences []sentence
	grams     map[uint64]bool
	// literals is the text between the slots, for telling apart templates that differ only in what is masked.
	literals []string
	// open says that a slot could hold further instructions.
	open bool
	passage
	// fits remembers the score of prompts by their outline, since a site's prompts have few outlines.
	fits       sync.Map
	remembered atomic.Int32
}

// Compile reads a template from code or from Learn. It is nil if there is too little text to recognise.
func Compile(template string) *Pattern {
	p := &Pattern{}
	marked := slotPattern().ReplaceAllStringFunc(template, func(slot string) string {
		p.open = p.open || slot != "{date}" && slot != "{id}" && slot != "{number}"
		return string(slotMark)
	})
	var marksData bool
	p.sentences, marksData = outlineOf(marked)
	features := make([]feature, len(p.sentences))
	for i, s := range p.sentences {
		features[i] = s.feature
	}
	if p.passage = summarize(features); p.words < 2 {
		return nil
	}
	p.pointsAtData = p.pointsAtData && !marksData
	p.grams, p.literals = gramsOf(p.sentences), strings.FieldsFunc(marked, func(r rune) bool { return r == slotMark || r == '\n' })
	return p
}

// eachGram visits each word, and each pair of neighbours, that is not masked.
func eachGram(s sentence, visit func(gram uint64)) {
	for i, word := range s.hashes {
		if word != 0 {
			visit(uint64(word))
			if i > 0 && s.hashes[i-1] != 0 {
				visit(uint64(s.hashes[i-1])<<32 | uint64(word))
			}
		}
	}
}

func gramsOf(sentences []sentence) map[uint64]bool {
	grams := make(map[uint64]bool, 16*len(sentences))
	for _, s := range sentences {
		eachGram(s, func(gram uint64) { grams[gram] = true })
	}
	return grams
}

// share is the percentage of a sentence that is among the grams.
func share(s sentence, grams map[uint64]bool) int {
	found, all := 0, 0
	eachGram(s, func(gram uint64) {
		if all++; grams[gram] {
			found++
		}
	})
	return 100 * found / all
}

// Prompt is a text that has been prepared for patterns. It is for one goroutine.
type Prompt struct {
	text string
	cut  bool
	key  uint64
	// sentences and grams are read only if a pattern has not met the key before.
	sentences []sentence
	grams     map[uint64]bool
}

// Prepare reads a prompt. cut says that its end is missing.
func Prepare(text string, cut bool) *Prompt {
	prompt := &Prompt{text: text, cut: cut}
	if cut {
		prompt.key = 1
	}
	r := readers.Get().(*reader)
	defer readers.Put(r)
	for _, s := range r.outline(text) {
		prompt.key = mix(prompt.key, uint64(s.feature))
		for i, word := range s.hashes {
			if word == 0 && i > 0 && s.hashes[i-1] != 0 { // where a gap is matters, but not how long
				prompt.key = mix(prompt.key, uint64(s.hashes[i-1]))
			}
		}
	}
	return prompt
}

// Fit is 0 if the prompt is not from this template, and otherwise the greater the more of it the template explains.
func (p *Pattern) Fit(prompt *Prompt) int {
	if p == nil {
		return 0
	}
	const mostRemembered = 2000
	score, known := p.fits.Load(prompt.key)
	if !known {
		if score = p.score(prompt); p.remembered.Load() < mostRemembered {
			p.remembered.Add(1)
			p.fits.Store(prompt.key, score)
		}
	}
	if score == 0 {
		return 0
	}
	exact := 0
	for _, literal := range p.literals {
		if strings.Contains(prompt.text, literal) {
			exact += len(literal)
		}
	}
	return score.(int)<<20 + min(exact, 1<<20-1)
}

func (p *Pattern) score(prompt *Prompt) int {
	if prompt.grams == nil {
		prompt.sentences, _ = outlineOf(prompt.text)
		prompt.grams = gramsOf(prompt.sentences)
	}
	found, missing, missingDirected := p.compare(prompt)
	if found < 2 {
		return 0
	}
	foreign := 0
	for _, s := range prompt.sentences {
		if s.has(directs) && share(s, p.grams) < 60 {
			foreign += s.words()
		}
	}
	// A template that was learned from few calls still holds their documents.
	if p.pointsAtData && missingDirected == 0 && p.directedWords > 0 {
		missing = 0
	}
	// A branch of the code that was not taken is missing, but other instructions in its place are another prompt.
	if missingDirected > 0 && foreign > 0 || missing > found || missing > missingDirected+found/4 || !p.open && 2*foreign >= found {
		return 0
	}
	return max(2*found-missing, 1)
}

// compare counts the template's words by whether their sentences are in the prompt.
func (p *Pattern) compare(prompt *Prompt) (found, missing, missingDirected int) {
	var trailing, trailingDirected int
	for _, s := range p.sentences {
		// A long sentence may have had a word edited since.
		if share := share(s, prompt.grams); share == 100 || share >= 80 && s.words() >= 8 {
			found, trailing, trailingDirected = found+s.words()*share/100, 0, 0
			continue
		}
		missing, trailing = missing+s.words(), trailing+s.words()
		if s.has(directs) {
			missingDirected, trailingDirected = missingDirected+s.words(), trailingDirected+s.words()
		}
	}
	if prompt.cut && found >= 8 {
		return found, missing - trailing, missingDirected - trailingDirected
	}
	return found, missing, missingDirected
}
