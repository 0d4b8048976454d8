// Package template works out which prompts come from one template, what that template is,
// and whether a further prompt fits it.
//
// A prompt is read as sentences. Words that are usually filled in (numbers, ids, names) are masked,
// and text that is marked as data (in <document> tags, under "Context:") is left out. What still
// differs between prompts is a slot if it varies freely, and another prompt if it is steady and
// tells the model what to do.
package template

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// feature is a sentence's hash, with its traits in the low bits.
type feature uint64

const (
	wordsMask feature = 0x1f // how many words were not masked, at most
	// directs marks a sentence that tells the model who it is or what to do.
	directs feature = 0x20
	// pointsAtData marks a sentence that announces a document.
	pointsAtData feature = 0x40
	// wording marks one of the ways in which a family's sentence is put.
	wording feature = 0x80
	// amidData marks a sentence that stands where a document does, and was kept in case it is not one.
	amidData   feature = 0x100
	traitsMask         = wordsMask | directs | pointsAtData | wording | amidData
)

func (f feature) words() int             { return int(f & wordsMask) }
func (f feature) has(trait feature) bool { return f&trait != 0 }

// slotMark stands for a slot in the text that sentences are read from.
const slotMark = '\x00'

// From firstIdeograph on, scripts are written without spaces. So are those from Thai to Myanmar, and Khmer.
const (
	firstIdeograph = 0x2e80
	firstThai      = 0x0e00
)

func isUnspaced(r rune) bool {
	isHangul := 0xac00 <= r && r <= 0xd7a3
	return r >= firstIdeograph && !isHangul || firstThai <= r && r <= 0x109f || 0x1780 <= r && r <= 0x17ff
}

// sentence has the hash of each word, or 0 for one that is masked.
type sentence struct {
	feature
	hashes []uint32
}

// addSentences reads one line.
func (r *reader) addSentences(line string) {
	if len(line)/2+1 > cap(r.hashes)-len(r.hashes) {
		r.hashes = make([]uint32, 0, max(len(line), 2*cap(r.hashes)))
	}
	hashes := r.hashes[len(r.hashes):]
	r.hashes = r.hashes[:len(r.hashes)+len(line)/2+1] // words are apart, or else take three bytes
	hashes = hashes[: 0 : len(line)/2+1]
	var traits feature
	title := strings.HasPrefix(line, "#")
	// A capital marks a name, except at the start and in a role such as "the Billing Agent".
	first, afterArticle, afterMask := true, false, false
	cues, unread, eastAsian := cues(), line, false
	end := func() {
		if eastAsian {
			traits |= cues.eastAsianTraits(unread[:len(unread)-len(line)])
		}
		unread, eastAsian = line, false
		if s := newSentence(hashes, traits); s.words() > 0 {
			r.found = append(r.found, s)
		}
		hashes, traits, first, afterArticle, afterMask = hashes[len(hashes):], 0, true, false, false
	}
	for line != "" {
		var token string
		token, line = nextToken(line)
		word := trimToWord(token)
		if word == "" {
			if endsSentence(token) {
				end()
			}
			continue
		}
		lower, shape := r.fold(word)
		signals := cues.words[lower]
		eastAsian = eastAsian || word[0] >= utf8.RuneSelf && isEastAsian(word)
		masked := shape.isValue || signals&calendar != 0 || afterMask && len(word) <= 4 && (shape.shouted || signals&particle != 0) ||
			shape.capital && !shape.shouted && !first && !afterArticle && !title
		switch {
		case masked && first && len(word) <= 2 && word[0] != slotMark: // the number of a list item
			continue
		case masked:
			hashes = append(hashes, 0)
		default:
			hashes = append(hashes, hashWord(lower))
			if signals&points != 0 {
				traits |= pointsAtData
			}
			if signals&role != 0 || first && cues.opensInstruction(lower, line) {
				traits |= directs
			}
		}
		first, afterMask = false, masked
		afterArticle = signals&article != 0 || afterArticle && shape.capital
		if endsSentence(token) && signals&honorific == 0 {
			end()
		}
	}
	end()
}

func inWord(r rune) bool { return r == slotMark || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isASCIIAlnum(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

func trimToWord(token string) string {
	if token == "" || isASCIIAlnum(token[0]) && isASCIIAlnum(token[len(token)-1]) {
		return token
	}
	return strings.TrimFunc(token, func(r rune) bool { return !inWord(r) })
}

type wordShape struct{ capital, shouted, isValue bool }

// fold gives a word in lower case, which is valid until the next call, unless it is a value: a number, an id, an address or a slot.
func (r *reader) fold(word string) (lower string, shape wordShape) {
	r.lower = r.lower[:0]
	var upper, small bool
	for i, c := range word {
		switch {
		case 'a' <= c && c <= 'z':
			r.lower, small = append(r.lower, byte(c)), true
		case '0' <= c && c <= '9' || c == '@' || c == slotMark || c == ':' && strings.HasPrefix(word[i:], "://"):
			return "", wordShape{isValue: true}
		case c == '’':
			r.lower = append(r.lower, '\'')
		default:
			folded := unicode.ToLower(c)
			r.lower, upper, small = utf8.AppendRune(r.lower, folded), upper || folded != c, small || unicode.IsLower(c)
			shape.capital = shape.capital || i == 0 && upper
		}
	}
	shape.shouted = upper && !small
	return unsafe.String(unsafe.SliceData(r.lower), len(r.lower)), shape
}

func newSentence(hashes []uint32, traits feature) sentence {
	hash, words := uint64(0), 0
	for _, word := range hashes {
		if word != 0 {
			hash, words = mix(hash, uint64(word)), words+1
		}
	}
	return sentence{feature(hash)&^traitsMask | traits | feature(min(words, int(wordsMask))), hashes}
}

// nextToken cuts at white space, and around each character of the scripts that are written without it.
func nextToken(text string) (token, rest string) {
	for i, r := range text {
		switch {
		case (r == '/' || r == '\\') && !strings.Contains(text[:i], "://") && !strings.HasPrefix(text[i:], "//"): // "and/or" is "and / or"
			return text[:i], text[i+1:]
		case r == '\u00a0': // a no-break space
			return text[:i], text[i+len("\u00a0"):]
		case r > ' ' && r < firstThai:
		case r == ' ' || r == '\t' || r == '\r':
			return text[:i], text[i+1:]
		case r == slotMark && i+1 < len(text) && 'A' <= text[i+1] && text[i+1] <= 'Z': // the slot holds whole sentences
			return text[:i+1] + ".", text[i+1:]
		case isUnspaced(r):
			if i == 0 {
				_, i = utf8.DecodeRuneInString(text)
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func endsSentence(token string) bool {
	if token == "" || isASCIIAlnum(token[len(token)-1]) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(token, `"')]*”`))
	return strings.ContainsRune(".!?:;。！？：।؟", last)
}

// hashWord and mix end up in site ids, so they must not change.
func hashWord(word string) uint32 {
	hash := uint32(2166136261)
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return max(hash, 1)
}

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	return hash ^ hash>>31
}
