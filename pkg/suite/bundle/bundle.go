// Package bundle owns a suite on disk: its typed model, ids, paths, lock and every write.
//
// Load reads a bundle. Update changes one: it holds the write lock, stages what the caller
// puts, and then replaces all the files or none. A record that was read can be changed
// in place and put back; its comments, key order and unknown keys survive.
package bundle

import (
	"slices"

	"evals/pkg/base/finding"
	"evals/pkg/base/lists"
)

// Bundle is a suite as it was read. Lists are in the order of their files.
type Bundle struct {
	Dir          string
	Meta         *Meta
	Priorities   *Priorities
	Profile      *Profile // nil until the product has been analysed
	Invariants   []*Invariant
	Coverage     []*Coverage
	Packs        []*Pack
	Sites        []*Site
	Chains       []*Chain
	FailureModes []*FailureMode
	Dimensions   []*Dimension
	Taxonomy     []*TaxonomyNode
	Graders      []*Grader
	ReadyChecks  []*ReadyCheck
	// Lists names the shards that were read for a list of records.
	Lists []ListShard
	// Unreadable has, by file or folder, why some of the pipeline could not be loaded.
	Unreadable map[string]finding.Finding

	failureShards       []string
	sites               map[string]*Site
	chains              map[string]*Chain
	failureModes        map[string]*FailureMode
	dimensions          map[string]*Dimension
	graders             map[string]*Grader
	failureModesByOwner map[string][]*FailureMode
	dimensionsBySite    map[string][]*Dimension
	gradersByOwner      map[string][]*Grader
}

// ListShard is a file, and the key under which it should hold its records.
type ListShard struct{ File, Key string }

// The lookups return nil for an unknown id, and the first record when an id is repeated.

// Site returns the call site with that id.
func (b *Bundle) Site(id string) *Site { return b.sites[id] }

// Chain returns the chain with that id.
func (b *Bundle) Chain(id string) *Chain { return b.chains[id] }

// FailureMode returns the failure mode with that id.
func (b *Bundle) FailureMode(id string) *FailureMode { return b.failureModes[id] }

// Dimension returns the quality dimension with that id.
func (b *Bundle) Dimension(id string) *Dimension { return b.dimensions[id] }

// Grader returns the grader with that id.
func (b *Bundle) Grader(id string) *Grader { return b.graders[id] }

// FailureModesOf returns the failure modes of a site or chain.
func (b *Bundle) FailureModesOf(owner string) []*FailureMode { return b.failureModesByOwner[owner] }

// FailureModesFrom returns the failure modes that a pack contributed to.
func (b *Bundle) FailureModesFrom(packID string) []*FailureMode {
	return lists.Filter(b.FailureModes, func(f *FailureMode) bool { return slices.Contains(f.PackIDs, packID) })
}

// DimensionsOf returns the quality dimensions of a site.
func (b *Bundle) DimensionsOf(site string) []*Dimension { return b.dimensionsBySite[site] }

// GradersOf returns the graders of a site or chain.
func (b *Bundle) GradersOf(owner string) []*Grader { return b.gradersByOwner[owner] }

// Engaged reports whether the pack is part of this bundle.
func (b *Bundle) Engaged(packID string) bool {
	return slices.ContainsFunc(b.Packs, func(p *Pack) bool { return p.ID == packID })
}

// SiteComplete reports whether a site is analysed and has every grader that is not deferred.
func (b *Bundle) SiteComplete(site *Site) bool {
	failures := b.FailureModesOf(site.ID)
	return site.Analysed() && (slices.ContainsFunc(failures, func(f *FailureMode) bool { return !f.Shared }) || site.Excused() || b.hasFailureShard(site)) &&
		!slices.ContainsFunc(failures, func(f *FailureMode) bool { return !f.GraderDeferred && b.Grader(f.GraderID) == nil }) &&
		!slices.ContainsFunc(b.DimensionsOf(site.ID), func(d *Dimension) bool { return b.Grader(d.GraderID) == nil })
}

func (b *Bundle) hasFailureShard(site *Site) bool {
	file, _ := ShardPath(FailuresDir, site.ID) // an unsafe id has none
	_, found := slices.BinarySearchFunc(b.failureShards, file, comparePaths)
	return found
}

// Progress counts how far synthesis has come.
func (b *Bundle) Progress() Progress {
	return Progress{
		SitesTotal:           len(b.Sites),
		SitesCompleted:       lists.Count(b.Sites, b.SiteComplete),
		DeferredFailureCount: lists.Count(b.FailureModes, func(f *FailureMode) bool { return f.GraderDeferred }),
	}
}

// Index rebuilds the lookups. Only code that makes a Bundle by hand needs to call it.
func (b *Bundle) Index() {
	b.sites = indexBy(b.Sites, func(s *Site) string { return s.ID })
	b.chains = indexBy(b.Chains, func(c *Chain) string { return c.ID })
	b.failureModes = indexBy(b.FailureModes, func(f *FailureMode) string { return f.ID })
	b.dimensions = indexBy(b.Dimensions, func(d *Dimension) string { return d.ID })
	b.graders = indexBy(b.Graders, func(g *Grader) string { return g.ID })
	b.failureModesByOwner = lists.GroupBy(b.FailureModes, (*FailureMode).Owner)
	b.dimensionsBySite = lists.GroupBy(b.Dimensions, func(d *Dimension) string { return d.CallSiteID })
	b.gradersByOwner = lists.GroupBy(b.Graders, (*Grader).Owner)
}

func indexBy[T any](records []*T, id func(*T) string) map[string]*T {
	index := make(map[string]*T, len(records))
	for _, record := range slices.Backward(records) {
		index[id(record)] = record
	}
	delete(index, "")
	return index
}
