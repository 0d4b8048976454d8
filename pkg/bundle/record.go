package bundle

import (
	"fmt"
	"reflect"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/yamldoc"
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

// layout says where in its file a record stands: the whole file, under a key, or in a list under a key.
type layout struct {
	key  string
	list bool
}

func (o *Origin) Place() Origin   { return *o }
func (o *Origin) origin() *Origin { return o }

// OriginOf says where any record was read.
func OriginOf(record Record) Origin { return *record.origin() }

func (*Meta) layout() layout         { return layout{} }
func (*Priorities) layout() layout   { return layout{} }
func (*Site) layout() layout         { return layout{} }
func (*Grader) layout() layout       { return layout{} }
func (*Profile) layout() layout      { return layout{key: "product_profile"} }
func (*Invariant) layout() layout    { return layout{"implicit_invariants", true} }
func (*Coverage) layout() layout     { return layout{"invariant_coverage", true} }
func (*Pack) layout() layout         { return layout{"packs", true} }
func (*Chain) layout() layout        { return layout{"chains", true} }
func (*FailureMode) layout() layout  { return layout{"failure_modes", true} }
func (*Dimension) layout() layout    { return layout{"quality_dimensions", true} }
func (*TaxonomyNode) layout() layout { return layout{"taxonomy", true} }

// Home implements Record.
func (*Meta) Home() (string, error) { return MetaFile, nil }

// Home implements Record.
func (*Priorities) Home() (string, error) { return PrioritiesFile, nil }

// Home implements Record.
func (*Profile) Home() (string, error) { return ProfileFile, nil }

// Home implements Record.
func (*Invariant) Home() (string, error) { return InvariantsFile, nil }

// Home implements Record.
func (*Coverage) Home() (string, error) { return InvariantsFile, nil }

// Home implements Record.
func (*Pack) Home() (string, error) { return PacksFile, nil }

// Home implements Record.
func (*Chain) Home() (string, error) { return ChainsFile, nil }

// Home implements Record.
func (*TaxonomyNode) Home() (string, error) { return TaxonomyFile, nil }

// Home implements Record.
func (s *Site) Home() (string, error) { return ShardPath(SitesDir, s.ID) }

// Home implements Record.
func (g *Grader) Home() (string, error) { return GraderPath(g.ID) }

// Home implements Record.
func (d *Dimension) Home() (string, error) { return ShardPath(DimensionsDir, d.CallSiteID) }

// Home implements Record.
func (f *FailureMode) Home() (string, error) {
	if f.Scope == ScopeChain {
		return ChainFailsFile, nil
	}
	return ShardPath(FailuresDir, f.CallSiteID)
}

// encode gives the typed fields of a record as a tree.
func encode(record Record) (*yaml.Node, error) {
	node, err := yamldoc.From(record)
	if err != nil {
		return nil, err
	}
	// The format writes an unknown value as null. Only an unassigned taxonomy node is "".
	for key, value := range yamldoc.Pairs(node) {
		if yamldoc.IsString(value) && value.Value == "" && key.Value != "taxonomy_node_id" {
			*value = *yamldoc.Null()
		}
	}
	return node, nil
}

// Tree returns a copy of the record as Put would store it.
func Tree(record Record) (*yaml.Node, error) {
	origin := record.origin()
	stored := origin.Node
	defer func() { origin.Node = stored }()
	if stored != nil {
		origin.Node = yamldoc.Clone(stored)
	}
	_, err := syncNode(record)
	return origin.Node, err
}

// syncNode makes the record's tree say what its typed fields say, and reports whether that changed the tree.
func syncNode(record Record) (changed bool, err error) {
	after, err := encode(record)
	if err != nil {
		return false, err
	}
	origin := record.origin()
	if origin.Node == nil {
		origin.Node = after
		return true, nil
	}
	asRead := reflect.New(reflect.TypeOf(record).Elem()).Interface().(Record)
	yamldoc.Decode(origin.Node, asRead)
	before, err := encode(asRead)
	if err != nil || yamldoc.Equal(before, after) {
		return false, err
	}
	yamldoc.Patch(origin.Node, before, after)
	return true, nil
}

// Put stores a record. One that was read in this transaction stays in its file, and only the
// fields that were changed are rewritten. Any other goes to its Home: at the end of the list
// there, or in place of what the file held.
func (tx *Tx) Put(record Record) error {
	changed, err := syncNode(record)
	if err != nil {
		return err
	}
	origin := record.origin()
	if origin.File != "" {
		if nodes, _ := tx.recordNodes(origin.File, record.layout()); !slices.Contains(nodes, origin.Node) && len(origin.Node.Content) > 0 {
			return fmt.Errorf("%s: a record must be read and stored in the same transaction", tx.Path(origin.File))
		}
		if changed {
			tx.Changed(origin.File)
		}
		return nil
	}
	if origin.File, err = record.Home(); err != nil {
		return err
	}
	where := record.layout()
	if where.key == "" {
		tx.SetDoc(origin.File, yamldoc.Wrap(origin.Node))
		return nil
	}
	if !where.list {
		doc, err := tx.Doc(origin.File)
		if err != nil {
			return err
		}
		yamldoc.Delete(doc.Root, where.key)
		yamldoc.Set(doc.Root, where.key, origin.Node)
		tx.Changed(origin.File)
		return nil
	}
	list, err := tx.list(origin.File, where)
	if err != nil {
		return err
	}
	yamldoc.Append(list, origin.Node)
	tx.Changed(origin.File)
	return nil
}

// Delete takes a record out of its file. It keeps its tree, so Put can then store it at a new Home.
func (tx *Tx) Delete(record Record) error {
	origin := record.origin()
	file := origin.File
	origin.File = ""
	if file == "" {
		return nil
	}
	if !record.layout().list {
		tx.Remove(file)
		return nil
	}
	list, err := tx.list(file, record.layout())
	if err != nil {
		return err
	}
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool { return item == origin.Node })
	tx.Changed(file)
	return nil
}

// EnsureList makes sure that the Home of records like this one holds their list, even if it is empty.
func (tx *Tx) EnsureList(like Record) error {
	file, err := like.Home()
	if err == nil {
		_, err = tx.list(file, like.layout())
	}
	return err
}

func (tx *Tx) list(file string, where layout) (*yaml.Node, error) {
	if _, err := tx.recordNodes(file, where); err != nil {
		return nil, err
	}
	doc, _ := tx.Doc(file) // recordNodes has just read it
	if yamldoc.IsNull(yamldoc.Get(doc.Root, where.key)) {
		yamldoc.Set(doc.Root, where.key, yamldoc.List())
		tx.Changed(file)
	}
	return yamldoc.Get(doc.Root, where.key), nil
}
