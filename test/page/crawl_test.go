//go:build e2e

package page

import (
	"os"
	"strings"
)

// crawl follows every link within the page, and calls inspect at each address.
func (p *tab) crawl(inspect func(hash string)) []string {
	p.t.Helper()
	var queue, visited []string
	seen := map[string]bool{}
	collect := func() {
		for _, hash := range eval[[]string](p, `[...document.querySelectorAll('a[href^="#"]')].map((a) => a.hash)`) {
			// One row stands for all.
			if key := strings.TrimRight(hash, "0123456789"); !seen[key] {
				seen[key], queue = true, append(queue, hash)
			}
		}
	}
	collect()
	for len(queue) > 0 {
		hash := queue[0]
		queue, visited = queue[1:], append(visited, hash)
		p.visit(hash)
		inspect(hash)
		collect()
	}
	return visited
}

// oneOfEach keeps the first address of each view and of each kind of item.
func oneOfEach(addresses []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, address := range addresses {
		if kind := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == '?' })[0]; !seen[kind] {
			seen[kind], kept = true, append(kept, address)
		}
	}
	return kept
}

// fits fails if anything is wider than the window, or hides part of its text.
func (p *tab) fits(hash string) {
	p.t.Helper()
	cut := eval[[]string](p, `[document.documentElement, ...document.querySelectorAll('main *, dialog[open], dialog[open] *')]
		.filter((e) => e instanceof HTMLElement && !e.matches('select, input') && e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1)
		.map((e) => e.tagName + '.' + e.className)`)
	if len(cut) > 0 {
		p.t.Errorf("%s: too wide at %d px: %v", hash, eval[int](p, "innerWidth"), cut)
	}
}

// audit runs axe-core at each address, on a wide screen in light colours and on a phone in dark ones.
func (p *tab) audit(addresses []string) {
	p.t.Helper()
	axe, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	if err != nil {
		p.t.Fatalf("%v; run npm ci in test/page", err)
	}
	eval[bool](p, string(axe)+"; true")
	for width, scheme := range map[int64]string{1280: "light", 400: "dark"} {
		p.appear(width, scheme)
		for _, hash := range addresses {
			p.visit(hash)
			eval[bool](p, `new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))`) // arrows follow the layout
			p.fits(hash)
			violations := eval[[]string](p, `axe.run({ resultTypes: ['violations'], preload: false }).then(({ violations }) => violations
				.filter(({ impact }) => impact === 'serious' || impact === 'critical')
				.map(({ id, nodes }) => id + ': ' + nodes[0].html + ' ' + nodes[0].failureSummary))`)
			for _, violation := range violations {
				p.t.Errorf("%s at %d px, %s: %s", hash, width, scheme, violation)
			}
		}
	}
}
