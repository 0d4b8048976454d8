package record

import (
	"io/fs"
	"regexp"
	"strings"

	"evals/pkg/scan/repofiles"
)

// fallbacksInCode maps each variable to a source file that has an address of its own for when it is unset,
// as in getenv("OPENAI_BASE_URL", GATEWAY). An address in a constant cannot be seen, so it counts as a gateway's.
func fallbacksInCode(dir fs.FS) map[string]string {
	source := regexp.MustCompile(`\.(py|[cm]?[jt]sx?|go|rb|java|kt|cs|php|rs|sh|ps1|ya?ml|toml|properties)$`)
	isTest := regexp.MustCompile(`(?i)(^|[/_.-])(tests?|spec|mocks?|conftest)[/_.-]|(^|/)\.`)
	// After the name: a URL on the same or the next line, or an operator or comma and then a constant.
	fallback := regexp.MustCompile(`^(?:[^\n]{0,60}?\n?[ \t"'(]*https?://([\w.-]+)|["'\])]*\s*(?:,|\bor\b|\|\||\?\?|:-)\s*\$?[\w.]*(?i:url|endpoint|gateway|proxy|host))`)

	found := map[string]string{}
	files, _ := repofiles.Walk(dir) // what cannot be listed cannot be run
	for _, file := range files {
		const largestSource = 1 << 20
		if info, err := fs.Stat(dir, file); !source.MatchString(file) || isTest.MatchString(file) || err != nil || !info.Mode().IsRegular() || info.Size() > largestSource {
			continue
		}
		data, _ := fs.ReadFile(dir, file)
		text := strings.ToUpper(string(data)) // settings classes spell the variable in lower case
		for _, vendor := range vendors() {
			for _, name := range vendor.variables {
				for _, rest := range strings.Split(text, name)[1:] {
					match := fallback.FindStringSubmatch(strings.ToLower(rest[:min(len(rest), 300)]))
					if match != nil && (match[1] == "" || !vendor.isAt(match[1])) {
						found[name] = file
					}
				}
			}
		}
	}
	return found
}

func (v vendor) isAt(host string) bool {
	return strings.Contains(v.defaultURL, "//"+strings.Replace(host, "localhost", "127.0.0.1", 1))
}
