package recorder

import (
	"bytes"
	"regexp"
	"strings"
)

// codeReader finds the variables for which a product may have an address of its own. Code can work that out
// anywhere, so any use counts unless it shows that the fallback is the vendor's. All is in lower case, as in settings classes.
type codeReader struct {
	// These match before a variable's name,
	comment, clientArgument, lookup *regexp.Regexp
	// and these after it.
	argumentEnd, address, secondArgument, alternative *regexp.Regexp
	// notProduct matches the paths of tests, tools and others' code, which mention variables for many reasons.
	notProduct *regexp.Regexp
	// builtName matches the end of a name that is put together, as in f"{provider}_BASE_URL", and envPrefix the start.
	builtName, envPrefix *regexp.Regexp
}

func newCodeReader() *codeReader {
	const something = `["']?[\w$]`
	return &codeReader{
		comment: regexp.MustCompile(`(^|\n)[ \t]*(#|//|/?\*|; )[^\n]*$`),
		clientArgument: regexp.MustCompile(`(openai|anthropic|ollama|genai|generativeai)[\w.]*\(([^()]|\([^()]*\))*(url|host|base)\s*[:=]\s*` +
			"[`${]*" + `(process\.env(\.|\[["'])|(os\.)?(getenv\(|environ\.get\(|environ\[)["'])$`),
		argumentEnd:    regexp.MustCompile(`^(["'][)\]])?!?\s*[,)}]`),
		address:        regexp.MustCompile(`^[^\n]{0,60}?\n?[ \t"'(]*https?:\\?/\\?/([\w.:-]+)`),
		lookup:         regexp.MustCompile(`(\b(getenv|env)|\.(get|fetch|setdefault|getordefault))\(\s*["']$`),
		secondArgument: regexp.MustCompile(`^["'],\s*` + something),
		alternative:    regexp.MustCompile(`^((["'][)\]])?\s*(\|\|=?|\?[?:=]=?|or\s)\s*|:[-=])` + something),
		notProduct:     regexp.MustCompile(`(^|/)((tests?|spec|__tests__|mocks?|vendor|dist|\.[^/]+)/|test_[^/]*$)|(_test\.\w+|_spec\.rb|\.(test|spec)\.\w+)$`),
		builtName:      regexp.MustCompile(`(\}|\+ ?["']|%s)_(base_url|api_base)\b`),
		envPrefix:      regexp.MustCompile(`env_prefix["']?\s*[:=]\s*["']([a-z]+_)["']`),
	}
}

// fallbacks reads one file. Outside the product's source, only a fallback that is written out counts.
func (r *codeReader) fallbacks(file string, content []byte) (names []string) {
	if !mayNameVariable(content) {
		return nil
	}
	text := string(bytes.ToLower(content))
	isCode := (kindOf(file) == sourceFile || strings.HasPrefix(text, "#!")) && !r.notProduct.MatchString(strings.TrimPrefix(strings.ToLower(file), ".github/"))
	var built, prefix []string
	if isCode && (strings.Contains(text, "base_url") || strings.Contains(text, "api_base")) {
		built, prefix = r.builtName.FindStringSubmatch(text), r.envPrefix.FindStringSubmatch(text)
	}
	for _, vendor := range vendors() {
		for _, name := range vendor.variables {
			lower := strings.ToLower(name)
			// Only a variable that would be given the vendor's address can override what the code works out.
			overrides := vendor.defaultURL != "" && name != azureEndpoint
			found := overrides && (built != nil && strings.HasSuffix(lower, built[2]) || prefix != nil && lower == prefix[1]+"base_url")
			pieces := strings.Split(text, lower)
			for n := 1; n < len(pieces) && !found; n++ {
				const near = 300
				before, after := pieces[n-1], pieces[n]
				found = r.fallsBack(before[max(0, len(before)-near):], after[:min(len(after), near)], vendor, overrides, isCode)
			}
			if found {
				names = append(names, name)
			}
		}
	}
	return names
}

// mayNameVariable rules out most files quickly, by the words that follow an underscore in the variables' names.
func mayNameVariable(content []byte) bool {
	for found := true; found; {
		_, content, found = bytes.Cut(content, []byte("_"))
		for _, word := range [...]string{"url", "base", "host", "endpoint"} {
			if len(content) >= len(word) && content[0]|0x20 == word[0] && bytes.EqualFold(content[:len(word)], []byte(word)) {
				return true
			}
		}
	}
	return false
}

func (r *codeReader) fallsBack(before, after string, v vendor, overrides, isCode bool) bool {
	const wordBytes = "abcdefghijklmnopqrstuvwxyz0123456789_"
	if strings.TrimRight(before, wordBytes) != before || strings.TrimLeft(after, wordBytes) != after || r.comment.MatchString(before) {
		return false
	}
	if match := r.address.FindStringSubmatch(after); match != nil {
		return !strings.Contains(v.defaultURL+"/", "//"+strings.Replace(match[1], "localhost", "127.0.0.1", 1)+"/")
	}
	if r.alternative.MatchString(after) || r.secondArgument.MatchString(after) && r.lookup.MatchString(before) {
		return overrides
	}
	return overrides && isCode && (!r.clientArgument.MatchString(before) || !r.argumentEnd.MatchString(after))
}
