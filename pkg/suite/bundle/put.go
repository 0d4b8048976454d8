package bundle

import (
	"fmt"
	"reflect"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
)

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
	if record.origin().Shared {
		return fmt.Errorf("a record that sites share is changed in %s, or by an exception in its site's file", tx.Path(record.origin().File))
	}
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
	if file == "" || origin.Shared {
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
