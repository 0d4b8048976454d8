package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evals/pkg/base/lists"
	"evals/pkg/base/pattern"
	"evals/pkg/base/redact"
)

// Values that a model cannot know unless it was given them.

var valueKinds = []string{"id", "link", "number"}

// idPattern has the letters before an id's first digit, and the rest.
var idPattern = pattern.Lazy(`\b([A-Za-z]+(?:[-_][A-Za-z]+)*[-_]?)(\d[A-Za-z\d]*(?:[-_]\d[A-Za-z\d]*)*)\b`)

// ids lists the names of letters and at least three digits, such as ORD-1041. Fewer digits are mostly a version or a model.
func ids(text string) (found [][]string) {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	text = redact.Identifiers(link().ReplaceAllString(text, " "))
	return lists.Filter(idPattern().FindAllStringSubmatch(text, -1), func(id []string) bool {
		return lists.Count([]rune(id[2]), unicode.IsDigit) >= 3
	})
}

// source is a text in which values are looked up, however it spells them.
type source struct{ lower, normal string }

func newSource(text string) source {
	text = strings.Map(westernDigit, text)
	return source{strings.ToLower(text), " " + normalize(text) + " "}
}

// hasID also accepts the id's number alone, since people leave out the letters.
func (s source) hasID(id []string) bool {
	return strings.Contains(s.normal, " "+normalize(id[0])+" ") || strings.Contains(s.normal, " "+normalize(id[2])+" ") ||
		strings.Contains(s.normal, " "+strings.ReplaceAll(normalize(id[0]), " ", "")+" ")
}

func (s source) hasLink(url string) bool {
	address, _, _ := strings.Cut(strings.ToLower(url), "#")
	_, address, _ = strings.Cut(address, "://")
	return strings.Contains(s.lower, strings.TrimPrefix(strings.TrimRight(address, "/"), "www."))
}

// missing lists the ids, links and numbers of text that other lacks.
func (e *evaluation) missing(text, other, kind string) []string {
	if kind != "" && !slices.Contains(valueKinds, kind) {
		panic(fmt.Errorf("%.40q is not a kind of value; the kinds are %s", kind, strings.Join(valueKinds, ", ")))
	}
	found, in := []string{}, newSource(other)
	add := func(value string, has func() bool) {
		if e.spend(len(other) / 16); !has() {
			found = append(found, value)
		}
	}
	if kind == "" || kind == "id" {
		for _, id := range ids(text) {
			add(id[0], func() bool { return in.hasID(id) })
		}
	}
	if kind == "" || kind == "link" {
		for _, url := range urls(text) {
			add(url, func() bool { return in.hasLink(url) })
		}
	}
	if kind == "" || kind == "number" {
		known := map[float64]bool{}
		for _, n := range numbers(other) {
			known[max(n, -n)] = true
		}
		for _, n := range numbers(idPattern().ReplaceAllString(link().ReplaceAllString(text, " "), " ")) {
			// A small number may be a count or have been written as a word, and an amount may have been given in cents.
			spelled, cents := strconv.FormatFloat(max(n, -n), 'f', -1, 64), float64(int64(max(n, -n)*100+0.5))
			add(spelled, func() bool {
				return known[max(n, -n)] || known[cents] || n == float64(int(n)) && max(n, -n) <= 12 || strings.Contains(in.normal, " "+normalize(spelled)+" ")
			})
		}
	}
	return lists.Unique(found)
}

// miscopied lists the values of text that are of a family in given, and are not in it.
func (e *evaluation) miscopied(text, given string) []string {
	found := []string{}
	if !strings.ContainsAny(text, "0123456789/") || looksLikeCode(text) {
		return found
	}
	text = prose(text)
	written, links, cited := ids(text), urls(text), citation().FindAllString(text, -1)
	if len(written)+len(links)+len(cited) == 0 {
		return found
	}
	e.spend(textSteps*len(given) + len(given)/16*(len(written)+len(links)+len(cited)))
	in := newSource(given)
	for _, id := range written {
		if !in.hasID(id) && !publicSeries().MatchString(id[1]) && !madeUpDigits().MatchString(id[2]) &&
			slices.ContainsFunc(remember(e, question{"ids", given, nil}, func() [][]string { return ids(given) }), func(other []string) bool { return sameFamily(id, other) }) {
			found = append(found, id[0])
		}
	}
	for _, url := range links {
		if !in.hasLink(url) && strayLink(url, in) {
			found = append(found, url)
		}
	}
	if cited != nil && len(numberedSource().FindAllString(given, 2)) == 2 {
		found = append(found, lists.Filter(cited, func(mark string) bool { return !strings.Contains(given, mark) && !strings.Contains(text, "\n"+mark) })...)
	}
	return lists.Unique(found)
}

var (
	citation       = pattern.Lazy(`\B\[[1-9]\d?\]`)
	numberedSource = pattern.Lazy(`(?m)^\[\d\d?\]`)
	// A model knows the numbers of standards and advisories by itself.
	publicSeries = pattern.Lazy(`(?i)^(?:RFC|ISO|IEC|IEEE|CVE|CWE|PEP|SHA|AES|RSA|EN|DIN|HTTP|ES|TS|FY|mid|pre|post|top)[-_]?$`)
	// An example of an id's form is no id.
	madeUpDigits = pattern.Lazy(`^(?:0+1?|9+|0*123(?:4(?:5(?:6(?:7(?:89?)?)?)?)?)?)$`)
)

// sameFamily wants a separator or five digits, since names of products, such as A320 and RTX4090, have neither.
func sameFamily(a, b []string) bool {
	return a[1] == b[1] && (strings.ContainsAny(a[1], "-_") || len(a[2]) >= 5) && max(len(a[2])-len(b[2]), len(b[2])-len(a[2])) <= 1
}

// strayLink reports whether the source has links into the same folder of the same host, while a part of this one's path is nowhere in it.
// A link that is put together from a pattern and an id is not stray.
func strayLink(url string, in source) bool {
	address, _, _ := strings.Cut(strings.ToLower(url), "#")
	address, _, _ = strings.Cut(address, "?")
	parts := strings.Split(strings.TrimRight(address, "/"), "/")[2:]
	return len(parts) > 1 && strings.Contains(in.lower, strings.Join(parts[:min(2, len(parts)-1)], "/")+"/") &&
		slices.ContainsFunc(parts[1:], func(part string) bool { return !strings.Contains(in.lower, part) && !strings.Contains(part, "%") })
}
