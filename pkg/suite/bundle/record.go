package bundle

import (
	"gopkg.in/yaml.v3"
)

// Record is anything that a bundle stores: a site, a failure mode, a grader and so on.
type Record interface {
	// Home is the file in which the record belongs.
	Home() (string, error)
	// Place says where the record was read or last put.
	Place() Origin
	origin() *Origin
	layout() layout
}

// Origin says where a record was read. The typed fields beside it are a lenient reading, in which
// a value of the wrong type is left empty; Node has the file's own words, positions and comments.
// A record that has not been stored yet has a zero Origin.
type Origin struct {
	File string // relative to the bundle, with forward slashes
	Node *yaml.Node
	// Shared marks a record that loading made from a ready-made check, or from another site's. It shares its tree, and cannot be stored.
	Shared bool
}

// layout says where in its file a record stands: the whole file, under a key, or in a list under a key.
type layout struct {
	key  string
	list bool
}

func (o *Origin) Place() Origin   { return *o }
func (o *Origin) origin() *Origin { return o }

func (*Meta) layout() layout         { return layout{} }
func (*Priorities) layout() layout   { return layout{} }
func (*Site) layout() layout         { return layout{} }
func (*Grader) layout() layout       { return layout{} }
func (*Profile) layout() layout      { return layout{key: "product_profile"} }
func (*Invariant) layout() layout    { return layout{"implicit_invariants", true} }
func (*Coverage) layout() layout     { return layout{"invariant_coverage", true} }
func (*Pack) layout() layout         { return layout{"packs", true} }
func (*ReadyCheck) layout() layout   { return layout{"checks", true} }
func (*Chain) layout() layout        { return layout{"chains", true} }
func (*FailureMode) layout() layout  { return layout{"failure_modes", true} }
func (*Dimension) layout() layout    { return layout{"quality_dimensions", true} }
func (*TaxonomyNode) layout() layout { return layout{"taxonomy", true} }

func (*Meta) Home() (string, error)         { return MetaFile, nil }
func (*Priorities) Home() (string, error)   { return PrioritiesFile, nil }
func (*Profile) Home() (string, error)      { return ProfileFile, nil }
func (*Invariant) Home() (string, error)    { return InvariantsFile, nil }
func (*Coverage) Home() (string, error)     { return InvariantsFile, nil }
func (*Pack) Home() (string, error)         { return PacksFile, nil }
func (*ReadyCheck) Home() (string, error)   { return ReadyMadeFile, nil }
func (*Chain) Home() (string, error)        { return ChainsFile, nil }
func (*TaxonomyNode) Home() (string, error) { return TaxonomyFile, nil }
func (s *Site) Home() (string, error)       { return ShardPath(SitesDir, s.ID) }
func (g *Grader) Home() (string, error)     { return GraderPath(g.ID) }
func (d *Dimension) Home() (string, error)  { return ShardPath(DimensionsDir, d.CallSiteID) }

func (f *FailureMode) Home() (string, error) {
	if f.Scope == ScopeChain {
		return ChainFailsFile, nil
	}
	return ShardPath(FailuresDir, f.CallSiteID)
}
