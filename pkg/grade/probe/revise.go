package probe

import (
	"slices"

	"evals/pkg/base/yamldoc"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Release stops holding out the named probes, which the author of the graders is about to see.
func Release(tx *bundle.Tx, b *bundle.Bundle, owner string, names []string) error {
	return revise(tx, b, owner, names, func(p *Written) bool {
		yamldoc.Delete(p.node, "held_out")
		return true
	})
}

// Withdraw removes the named probes, except those that a person wrote or edited.
func Withdraw(tx *bundle.Tx, b *bundle.Bundle, owner string, names []string) error {
	return revise(tx, b, owner, names, func(p *Written) bool { return !p.replaceable() })
}

func revise(tx *bundle.Tx, b *bundle.Bundle, owner string, names []string, change func(*Written) (keep bool)) error {
	f, err := Load(tx.Reader, b, owner)
	if err != nil || len(f.Probes) == 0 || len(names) == 0 {
		return err
	}
	list := yamldoc.Get(f.root(), "probes")
	list.Content = nil
	for _, p := range f.Probes {
		if !slices.Contains(names, p.Name) || change(p) {
			yamldoc.Append(list, p.node)
		}
	}
	tx.SetDoc(f.path, f.doc)
	return nil
}

// SoundRow returns a probe's sound row as it is graded.
func (f *File) SoundRow(b *bundle.Bundle, p *Written) llm.Row { return f.complete(b, p.sound()) }
