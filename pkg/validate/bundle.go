package validate

import (
	"fmt"
	"strings"

	"evals/pkg/bundle"
	"evals/pkg/coverage"
	"evals/pkg/yamldoc"
)

// CoverageRule is the name that findings about too few failure modes carry.
const CoverageRule = "coverage"

const referencesRule = "grader-references"

// A bundleRule concerns several records.
type bundleRule struct {
	name  string
	check func(*checker)
	// reads lists the files and folders without which the rule would raise false alarms.
	reads []string
	doc   string
}

func bundleRules() []bundleRule {
	const sites, failures, dimensions, chains = bundle.SitesDir, bundle.FailuresDir, bundle.DimensionsDir, bundle.ChainsFile
	return []bundleRule{
		{"shard-layout", (*checker).shardLayout, nil,
			"A shard keeps its records under the right key. An item there that is not a mapping is a warning, as is a finished bundle without `pipeline/meta.yaml`."},
		{bundle.IDRule, (*checker).safeIDs, nil,
			"Ids become paths, so no part between `::` is empty, only dots, longer than 200 bytes, or holds `/` or `\\`. A site's `dataset_path` stays inside the bundle."},
		{"unique-id", (*checker).uniqueIDs, nil,
			"No two packs, sites, chains, taxonomy nodes or graders share an id, nor do any two failure modes and dimensions. Ids that differ only in letter case count as the same."},
		{"unique-name", (*checker).uniqueNames, nil, "No two failure modes of one site or chain share a name."},
		{"grader-path", (*checker).graderPaths, nil,
			"A grader is in the file that its id gives, or has the flat name that bundles before 0.14.0 used."},
		{"owner-exists", (*checker).ownersExist, []string{sites, chains},
			"The site or chain of each failure mode and dimension exists, and so does each site of a chain."},
		{"stale-reference", (*checker).staleReferences, []string{sites},
			"A site that `priorities.yaml` or `invariant_coverage` names exists. Always a warning."},
		{"span-matcher", (*checker).spanMatchers, nil,
			"In `expected_spans`, `match_field` is `name`, `model`, `trace_id` or `metadata.KEY`, and a matcher that is not `observed` has a `confidence`."},
		{"has-grader", (*checker).hasGraders, []string{bundle.GradersDir},
			"The `grader_id` of each failure mode and dimension names a grader of its own. With `--partial`, deferred failure modes are exempt."},
		{"orphan-grader", (*checker).orphanGraders, []string{failures, dimensions},
			"Each grader is named by a failure mode or dimension. With `--partial`, a deferred failure mode does not count."},
		{"has-dimension", (*checker).hasDimensions, []string{dimensions},
			"A site has a quality dimension if its shape is " + either(bundle.JudgmentShapes) + "."},
		{CoverageRule, (*checker).coverage, []string{failures}, coverageDoc()},
		{"taxonomy-node", (*checker).taxonomyNodes, []string{bundle.TaxonomyFile, failures},
			"Each `taxonomy_node_id` and `parent_id` names a node. Each node has a failure mode or a child, and is not its own ancestor."},
		{"has-taxonomy", (*checker).hasTaxonomy, []string{failures},
			"A grader that is not a score has a taxonomy node, itself or through its failure mode. Not asked with `--partial`."},
		{"chain-order", (*checker).chainOrder, nil,
			"Only an ensemble lists a site twice, and the chains taken together form no loop."},
		{"pack-engaged", (*checker).packsEngaged, []string{bundle.PacksFile},
			"The `pack_ids` of failure modes and graders, and the `dependencies` of packs, are engaged. No pack's `conflicts` are."},
		{bundle.LockRule, (*checker).lock, nil,
			"The lock can be read, and its keys stay inside the bundle. Each grader that it records exists and is unchanged, " +
				"unless it has `_meta.human_edited: true`, `_meta.locked_fields` or `disabled`."},
	}
}

func coverageDoc() string {
	var minimums []string
	for _, minimum := range coverage.LayerMinimums {
		minimums = append(minimums, fmt.Sprintf("%d in layer %s", minimum.Need, minimum.Layer))
	}
	return fmt.Sprintf("A site that is not an embedding has at least these numbers of failure modes: %s, deferred ones included. A chain has at least %d. "+
		"A shortfall is a warning with `--partial`, or where there is a `coverage_note`, which a `skipped` site must have.", strings.Join(minimums, ", "), coverage.ChainMinimum)
}

func (c *checker) coverage() {
	report := func(origin bundle.Origin, owner string, excused bool, shortfalls []coverage.Shortfall) {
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
		report(site.Origin, fmt.Sprintf("call site %q", site.ID), site.Excused(), coverage.OfSite(site.Shape, c.FailureModesOf(site.ID)))
		if site.Skipped && !site.Excused() {
			c.in(site.Origin).errorf(at(site.Node, "skipped"), "a skipped site needs a coverage_note that says why")
		}
	}
	for _, chain := range c.Chains {
		report(chain.Origin, fmt.Sprintf("chain %q", chain.ID), chain.Excused(), coverage.OfChain(c.FailureModesOf(chain.ID)))
	}
}

func (c *checker) shardLayout() {
	for _, list := range c.Lists {
		doc, err := c.reader.Doc(list.File)
		if err != nil {
			continue
		}
		r := c.in(bundle.Origin{File: list.File})
		for _, item := range yamldoc.Items(yamldoc.Get(doc.Root, list.Key)) {
			if !yamldoc.IsMapping(item) {
				r.warnf(item, "an item of %s must be a mapping, not %s; it is ignored", list.Key, yamldoc.Describe(item))
			}
		}
		if yamldoc.Key(doc.Root, list.Key) != nil {
			continue
		}
		for key, value := range yamldoc.Pairs(doc.Root) {
			if items := yamldoc.Items(value); len(items) > 0 && yamldoc.Key(items[0], "id") != nil {
				r.errorf(key, "the records under %q are not read; the key must be %s", key.Value, list.Key)
			}
		}
	}
	if !c.partial && !c.reader.Exists(bundle.MetaFile) {
		c.in(bundle.Origin{File: bundle.MetaFile}).warnf(nil, "the file is missing, so the bundle states no version; finalize writes it")
	}
}

func (c *checker) hasDimensions() {
	for _, site := range c.Sites {
		if site.NeedsDimension() && len(c.DimensionsOf(site.ID)) == 0 {
			c.in(site.Origin).errorf(at(site.Node, "shape"), "call site %q has the shape %s, so it needs a quality dimension", site.ID, site.Shape)
		}
	}
}
