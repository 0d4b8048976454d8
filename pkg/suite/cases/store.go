package cases

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// The methods here change a Set that was loaded from the same transaction, and return the file that they wrote.

// Merge stores a model's cases. Each replaces the case of its name in place, or is added.
// Only a Replaceable case is replaced or removed; the names of the others that it met are returned.
func (s *Set) Merge(tx *bundle.Tx, owner, inputFormat string, handed []*Case, remove []string) (file string, kept []string, err error) {
	f, err := s.fileOf(tx, owner)
	if err != nil {
		return "", nil, err
	}
	if s.InputFormat(owner) == "" {
		yamldoc.Set(f.doc.Root, "input_format", yamldoc.String(inputFormat))
	}
	// Cases in an owner's further files were put there by people.
	list, existing := f.list(), s.Of(owner)
	for _, old := range existing {
		i := slices.IndexFunc(handed, func(c *Case) bool { return c.Name == old.Name })
		switch at := slices.Index(list.Content, old.node); {
		case i < 0 && !slices.Contains(remove, old.Name):
		case at < 0 || !old.Replaceable():
			kept = append(kept, old.Name)
		case i < 0:
			list.Content = slices.Delete(list.Content, at, at+1)
		default:
			if list.Content[at], err = handed[i].stamped(); err != nil {
				return "", nil, err
			}
		}
	}
	for _, c := range handed {
		if !slices.ContainsFunc(existing, func(old *Case) bool { return old.Name == c.Name }) {
			node, err := c.stamped()
			if err != nil {
				return "", nil, err
			}
			yamldoc.Append(list, node)
		}
	}
	tx.SetDoc(f.path, f.doc)
	return tx.Path(f.path), kept, nil
}

// Add stores a case as the user's own.
func (s *Set) Add(tx *bundle.Tx, c *Case) (file string, err error) {
	f, err := s.fileOf(tx, c.Owner)
	if err != nil {
		return "", err
	}
	node, err := yamldoc.From(c)
	if err != nil {
		return "", err
	}
	yamldoc.Append(f.list(), node)
	tx.SetDoc(f.path, f.doc)
	return tx.Path(f.path), nil
}

func (c *Case) stamped() (*yaml.Node, error) {
	node, err := yamldoc.From(c)
	if err == nil {
		yamldoc.Set(node, "written_by", yamldoc.String(byModel))
		yamldoc.Set(node, "digest", yamldoc.String(digest(node)))
	}
	return node, err
}

func (s *Set) fileOf(tx *bundle.Tx, owner string) (*file, error) {
	if f := s.files[owner]; f != nil {
		return f, nil
	}
	path, err := bundle.ShardPath(Dir, owner)
	if err != nil {
		return nil, err
	}
	if tx.Exists(path) {
		return nil, finding.List{{File: tx.Path(path), Rule: "case", Message: fmt.Sprintf("this file is for another owner than %s; rename it", owner)}}
	}
	root, err := yamldoc.From(struct {
		Version int    `json:"version"`
		Owner   string `json:"owner"`
	}{version, owner})
	s.files[owner] = &file{path, yamldoc.Wrap(root)}
	return s.files[owner], err
}

func (f *file) list() *yaml.Node {
	if yamldoc.IsNull(yamldoc.Get(f.doc.Root, "cases")) {
		yamldoc.Set(f.doc.Root, "cases", yamldoc.List())
	}
	return yamldoc.Get(f.doc.Root, "cases")
}
