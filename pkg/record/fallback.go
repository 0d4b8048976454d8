package record

import (
	"regexp"
	"strings"
)

// codeReader finds the variables for which a product may have an address of its own. Code can work that out
// anywhere, so any use counts unless it shows that the fallback is the vendor's. All is in lower case, as in settings classes.
type codeReader struct {
	// The first two match before a variable's name, and the next two after it.
	comment, clientArgument, argumentEnd, address *regexp.Regexp
	// builtName matches the end of a name that is put together, as in f"{provider}_BASE_URL", and envPrefix the start.
	builtName, envPrefix *regexp.Regexp
}

func newCodeReader() *codeReader {
	return &codeReader{
		comment: regexp.MustCompile(`(^|\n)[ \t]*(#|//|/?\*)[^\n]*$`),
		clientArgument: regexp.MustCompile(`(openai|anthropic|ollama|genai|generativeai)[\w.]*\(([^()]|\([^()]*\))*(url|host|base)\s*[:=]\s*` +
			"[`${]*" + `(process\.env(\.|\[["'])|(os\.)?(getenv\(|environ\.get\(|environ\[)["'])$`),
		argumentEnd: regexp.MustCompile(`^(["'][)\]])?!?\s*[,)}]`),
		address:     regexp.MustCompile(`^[^\n]{0,60}?\n?[ \t"'(]*https?://([\w.:-]+)`),
		builtName:   regexp.MustCompile(`(\}|\+ ?["']|%s)_(base_url|api_base)\b`),
		envPrefix:   regexp.MustCompile(`env_prefix["']?\s*[:=]\s*["']([a-z]+_)["']`),
	}
}

// fallbacks reads one file. In a file of settings, which cannot compute, only an address that is written out counts.
func (r *codeReader) fallbacks(source string, isCode bool) (names []string) {
	text := strings.ToLower(source)
	var built, prefix []string
	if isCode && (strings.Contains(text, "base_url") || strings.Contains(text, "api_base")) {
		built, prefix = r.builtName.FindStringSubmatch(text), r.envPrefix.FindStringSubmatch(text)
	}
	for _, vendor := range vendors() {
		for _, name := range vendor.variables {
			lower := strings.ToLower(name)
			// Only a variable that would be given the vendor's address can override what the code works out.
			strict := isCode && vendor.defaultURL != "" && name != azureEndpoint
			found := strict && (built != nil && strings.HasSuffix(lower, built[2]) || prefix != nil && lower == prefix[1]+"base_url")
			pieces := strings.Split(text, lower)
			for n := 1; n < len(pieces) && !found; n++ {
				const near = 300
				before, after := pieces[n-1], pieces[n]
				found = r.fallsBack(before[max(0, len(before)-near):], after[:min(len(after), near)], vendor, strict)
			}
			if found {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r *codeReader) fallsBack(before, after string, v vendor, strict bool) bool {
	const wordBytes = "abcdefghijklmnopqrstuvwxyz0123456789_"
	if strings.TrimRight(before, wordBytes) != before || strings.TrimLeft(after, wordBytes) != after || r.comment.MatchString(before) {
		return false
	}
	if match := r.address.FindStringSubmatch(after); match != nil {
		return !strings.Contains(v.defaultURL+"/", "//"+strings.Replace(match[1], "localhost", "127.0.0.1", 1)+"/")
	}
	return strict && (!r.clientArgument.MatchString(before) || !r.argumentEnd.MatchString(after))
}
