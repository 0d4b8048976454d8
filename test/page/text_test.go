//go:build e2e

package page

import (
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// markup would add an element, end the page's script or run code, if it were ever taken for HTML.
const markup = `</script><!-- <script>window.ran = 1</script><img class=planted src=x onerror="window.ran = 1">{{script}}` + "\u2028"

// eachValue gives a change that calls edit with each value of a YAML file and its key.
func eachValue(t *testing.T, edit func(key string, value *yaml.Node)) func([]byte) []byte {
	var walk func(key string, node *yaml.Node)
	walk = func(key string, node *yaml.Node) {
		for i, child := range node.Content {
			if node.Kind != yaml.MappingNode {
				walk(key, child)
			} else if i%2 == 1 {
				walk(node.Content[i-1].Value, child)
			}
		}
		edit(key, node)
	}
	return func(data []byte) []byte {
		var document yaml.Node
		if err := yaml.Unmarshal(data, &document); err != nil {
			t.Fatal(err)
		}
		walk("", &document)
		data, err := yaml.Marshal(&document)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
}

func (p *tab) stayedText(hash string) {
	p.t.Helper()
	if eval[bool](p, `Boolean(window.ran || document.querySelector('.planted'))`) {
		p.t.Errorf("%s took text for markup", hash)
	}
	p.fits(hash)
}

func TestMarkupInEveryFieldOfTheSuiteStaysText(t *testing.T) {
	project := newProject(t, eachValue(t, func(_ string, value *yaml.Node) {
		if value.Tag == "!!str" {
			value.Value, value.Style = value.Value+markup, yaml.DoubleQuotedStyle
		}
	}))
	p := openTab(newBrowser(t), t, project.page(""))
	p.shows(".heading", markup)
	p.crawl(p.stayedText)
}

func TestMarkupInRowsStaysText(t *testing.T) {
	prose := []string{"use_case", "description", "product_hint", "rationale", "deterministic_check"}
	project := newProject(t, eachValue(t, func(key string, value *yaml.Node) {
		if slices.Contains(prose, key) {
			value.Value, value.Style = value.Value+markup, yaml.DoubleQuotedStyle
		}
	}))
	project.grade(2, markup)
	project.grade(20, markup, "--baseline", "last")
	p := openTab(newBrowser(t), t, project.page("#rows"))
	p.shows(".turn.output", markup)
	p.crawl(p.stayedText)
}

func TestValuesOfTheWrongTypeBreakNoView(t *testing.T) {
	browser := newBrowser(t)
	lists := []string{"", "failure_modes", "quality_dimensions", "chains", "packs", "taxonomy", "implicit_invariants", "invariant_coverage", "product_profile"}
	for _, wrong := range []string{"null", "7", "[null, [1], {a: b}]", "{toString: 1, length: 2}"} {
		project := newProject(t, eachValue(t, func(key string, value *yaml.Node) {
			if !slices.Contains(lists, key) && key != "id" && key != "scope" && !strings.HasSuffix(key, "_id") {
				var document yaml.Node
				if err := yaml.Unmarshal([]byte(wrong), &document); err != nil {
					t.Fatal(err)
				}
				*value = *document.Content[0]
			}
		}))
		p := openTab(browser, t, project.page(""))
		p.crawl(func(string) { p.lacks("main, dialog", "could not be drawn") })
		p.close()
	}
}
