package template

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxSentences bounds what is kept of a prompt: that many from its start, and as many from its end.
const maxSentences = 256

// reader finds the sentences of a prompt that are not marked as data. It remembers lines, since most recur.
type reader struct {
	seed  maphash.Seed
	lines [8192]rememberedLine
	found []sentence
	// marked says that the last prompt marks its data, so what is left of it is probably not a document.
	marked bool
	hashes []uint32
	lower  []byte
}

// rememberedLine gets its sentences when a line comes a second time, so that lines that never recur cost nothing.
type rememberedLine struct {
	key, candidate uint64
	sentences      []sentence
}

var readers = sync.Pool{New: func() any { return &reader{seed: maphash.MakeSeed()} }}

func (r *reader) add(line string) (directed bool) {
	key, before := maphash.String(r.seed, line), len(r.found)
	slot := &r.lines[key%uint64(len(r.lines))]
	if slot.key == key {
		r.found = append(r.found, slot.sentences...)
	} else if r.addSentences(line); slot.candidate == key && len(r.found)-before <= maxSentences {
		slot.key, slot.sentences = key, detached(r.found[before:])
	} else {
		slot.candidate = key
	}
	return slices.ContainsFunc(r.found[before:], func(s sentence) bool { return s.has(directs) })
}

// detached copies sentences out of a reader's memory.
func detached(sentences []sentence) []sentence {
	sentences = slices.Clone(sentences)
	for i := range sentences {
		sentences[i].hashes = slices.Clone(sentences[i].hashes)
	}
	return sentences
}

// outlineOf returns the sentences of a prompt, and whether it marks its data.
func outlineOf(prompt string) (sentences []sentence, marked bool) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	sentences = detached(r.outline(prompt))
	return sentences, r.marked
}

// outline's result is valid until the next call.
func (r *reader) outline(prompt string) []sentence {
	r.found, r.hashes = r.found[:0], r.hashes[:0]
	// Data under a heading fills its first paragraph. It may go on, which can be told only where instructions can.
	var inData, inSettings, firstParagraph, started, directed bool
	cues, untagged := cues(), withoutTaggedData(prompt)
	r.marked = len(untagged) < len(prompt)
	for line := range strings.Lines(untagged) {
		if line = strings.TrimSpace(line); line == "" {
			firstParagraph = firstParagraph && !started
			inSettings = inSettings && firstParagraph
			continue
		}
		heading, rest := splitHeading(line)
		switch signals := cues.inHeading(heading); {
		case inSettings && line[0] != '#' && isSetting(line, !started):
			started = true
			continue
		case signals&rules != 0:
			inData = false
		case signals&data != 0:
			r.add(heading)
			r.marked, inData, firstParagraph, started, line = true, true, true, rest != "", rest
			if inSettings = signals&personal != 0; inSettings || !cues.startsInstruction(rest) {
				continue
			}
		case inData && (firstParagraph || directed) && !cues.startsInstruction(line):
			started = true
			continue
		}
		if inSettings = false; heading != "" && isSettingValue(rest) {
			line = heading
		}
		before := len(r.found)
		directed = r.add(line) || directed
		for i := before; inData && i < len(r.found); i++ {
			r.found[i].feature |= amidData
		}
	}
	if extra := len(r.found) - 2*maxSentences; extra > 0 {
		r.found = append(r.found[:maxSentences], r.found[maxSentences+extra:]...)
	}
	return r.found
}

// isSettingValue reports whether the text after a label is a value, as in "Tone: warm and brief".
func isSettingValue(text string) bool {
	const mostWords = 4
	return text != "" && strings.Count(text, " ") < mostWords && !isEastAsian(text) && !endsSentence(text) && !cues().startsInstruction(text)
}

// splitHeading recognises "## Context", "Context: …" and a line that ends in a colon.
func splitHeading(line string) (heading, rest string) {
	const longestLabel, longestLine = 32, 100
	if line != "" && len(line) <= longestLine && (line[0] == '#' || endsWithAny(strings.TrimRight(line, "*"), ":", "：", "】")) {
		return line, ""
	}
	for _, mark := range [...]string{": ", "："} {
		if colon := strings.Index(line[:min(len(line), longestLabel)], mark); colon > 0 {
			return line[:colon], line[colon+len(mark):]
		}
	}
	return "", ""
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }

// withoutTaggedData drops what stands in tags such as <document>, unless that is the whole prompt.
func withoutTaggedData(prompt string) string {
	if kept, found := replaceTagged(prompt, func(_, _ string) string { return "\n" }); found && strings.TrimSpace(kept) != "" {
		return kept
	}
	return prompt
}

// replaceTagged replaces each element whose name says that it holds data, tags and all.
func replaceTagged(prompt string, replacement func(name, whole string) string) (replaced string, found bool) {
	const longestName, mostUnclosed = 40, 8
	var kept strings.Builder
	rest := prompt
	for at, unclosed := 0, 0; unclosed < mostUnclosed; {
		open := strings.IndexByte(rest[at:], '<')
		if open < 0 {
			break
		}
		at += open + 1
		name := rest[at:min(len(rest), at+longestName)]
		name = name[:max(0, strings.IndexAny(name, "> \n"))]
		if strings.HasPrefix(name, "/") || cues().inTag(name)&data == 0 || strings.HasPrefix(rest[at+len(name):], "> tag") {
			continue
		}
		if _, after, closed := strings.Cut(rest[at:], "</"+name+">"); closed {
			kept.WriteString(rest[:at-1] + replacement(name, rest[at-1:len(rest)-len(after)]))
			rest, at = after, 0
		} else {
			unclosed++
		}
	}
	if kept.Len() == 0 {
		return prompt, false
	}
	return kept.String() + rest, true
}
