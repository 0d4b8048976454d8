package validate

import (
	"fmt"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/suite/bundle"
)

// CoverageRule is the name that findings about too few failure modes carry.
const CoverageRule = "coverage"

func coverageDoc() string {
	minimums := lists.Map(bundle.LayerMinimums, func(m bundle.Minimum) string { return fmt.Sprintf("%d in layer %s", m.Need, m.Layer) })
	return fmt.Sprintf("A site that is not an embedding has at least these numbers of failure modes: %s, deferred ones included; ready-made ones do not count in layer B. A chain has at least %d. "+
		"A shortfall is a warning with `--partial`, or where there is a `coverage_note`, which a `skipped` site must have.", strings.Join(minimums, ", "), bundle.ChainMinimum)
}

func (c *checker) coverage() {
	report := func(origin bundle.Origin, owner string, excused bool, shortfalls []bundle.Shortfall) {
		for _, shortfall := range shortfalls {
			switch r, place := c.in(origin), at(origin.Node, "id"); {
			case excused:
				r.warnf(place, "%s has %v; its coverage_note says why", owner, shortfall)
			case c.partial:
				r.warnf(place, "%s has %v", owner, shortfall)
			default:
				r.errorf(place, "%s has %v; add more, or give the reason in a coverage_note", owner, shortfall)
			}
		}
	}
	for _, site := range c.Sites {
		report(site.Origin, fmt.Sprintf("call site %q", site.ID), site.Excused(), bundle.SiteShortfalls(site.Shape, c.FailureModesOf(site.ID)))
		if site.Skipped && !site.Excused() {
			c.in(site.Origin).errorf(at(site.Node, "skipped"), "a skipped site needs a coverage_note that says why")
		}
	}
	for _, chain := range c.Chains {
		report(chain.Origin, fmt.Sprintf("chain %q", chain.ID), chain.Excused(), bundle.ChainShortfalls(c.FailureModesOf(chain.ID)))
	}
}

func (c *checker) hasDimensions() {
	for _, site := range c.Sites {
		if site.NeedsDimension() && len(c.DimensionsOf(site.ID)) == 0 {
			c.in(site.Origin).errorf(at(site.Node, "shape"), "call site %q has the shape %s, so it needs a quality dimension", site.ID, site.Shape)
		}
	}
}
