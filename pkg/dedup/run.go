package dedup

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"evals/pkg/bundle"
	"evals/pkg/finding"
	"evals/pkg/yamldoc"
)

// Result says what a run did.
type Result struct {
	Before, After int
	Merges        []Merge
	// Conflicts holds entries of one name that stayed apart, because each has its own grader.
	Conflicts [][]*bundle.FailureMode
	// Unowned holds entries that name no site or chain, and were left as they are.
	Unowned []*bundle.FailureMode
	Packs   []string // every pack id on any entry, sorted
}

// Run merges the duplicates in a bundle that tx has loaded, moves each entry to its owner's shard, sorts
// the shards, and updates b to match. Its error is a finding.List when an entry's owner cannot be a file name.
func Run(tx *bundle.Tx, b *bundle.Bundle) (*Result, error) {
	result := &Result{Before: len(b.FailureModes)}
	owners, unowned, err := byOwner(tx, b.FailureModes)
	if err != nil {
		return nil, err
	}
	s := newStore(tx)
	m := merger{describe: s.describe}
	var kept []*bundle.FailureMode
	for _, failures := range owners {
		survivors := m.run(failures)
		result.Conflicts = append(result.Conflicts, groups(survivors, func(f *bundle.FailureMode) string { return f.Name })...)
		kept = append(kept, survivors...)
	}
	if err := errors.Join(s.err, s.storeMerges(&m)); err != nil {
		return nil, err
	}
	if err := s.arrange(kept); err != nil {
		return nil, err
	}
	b.FailureModes = slices.Concat(kept, unowned)
	b.Index()
	result.After, result.Merges, result.Unowned, result.Packs = len(b.FailureModes), m.merges, unowned, packIDs(b.FailureModes)
	return result, s.refreshHashes()
}

func packIDs(failures []*bundle.FailureMode) []string {
	seen := map[string]bool{}
	for _, failure := range failures {
		for _, id := range failure.PackIDs {
			seen[id] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// byOwner groups the entries: sites first, then chains, each by id.
func byOwner(tx *bundle.Tx, failures []*bundle.FailureMode) (owners [][]*bundle.FailureMode, unowned []*bundle.FailureMode, err error) {
	var problems finding.List
	groups := map[string][]*bundle.FailureMode{}
	for _, failure := range failures {
		key := "site " + failure.Owner()
		if failure.Scope == bundle.ScopeChain {
			key = "then chain " + failure.Owner()
		}
		if strings.TrimSpace(failure.Owner()) == "" {
			unowned = append(unowned, failure)
		} else if err := bundle.CheckID(failure.Owner()); err != nil {
			problems = append(problems, finding.At(tx.Path(failure.File), failure.Node, bundle.IDRule, "%v", err))
		} else {
			groups[key] = append(groups[key], failure)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		owners = append(owners, groups[key])
	}
	return owners, unowned, problems.Err()
}

// store writes a run's changes. It keeps the lock in step only if the lock tracks authorship.
type store struct {
	tx      *bundle.Tx
	lock    func() *bundle.Lock // nil if it is to be left alone
	hashes  map[string]string   // of each shard that was touched, before that
	err     error
	graders func() []string // their ids, sorted
}

func newStore(tx *bundle.Tx) *store {
	s := &store{tx: tx, hashes: map[string]string{}}
	// Both are read only when there is something to change.
	s.lock = sync.OnceValue(func() *bundle.Lock {
		lock, err := tx.TrackingLock()
		s.err = errors.Join(s.err, err)
		return lock
	})
	s.graders = sync.OnceValue(func() []string {
		files, err := tx.List(bundle.GradersDir, ".yaml")
		s.err = errors.Join(s.err, err)
		ids := make([]string, len(files))
		bundle.InParallel(len(files), func(i int) { ids[i] = cmp.Or(tx.Grader(files[i]).ID, bundle.GraderIDAt(files[i])) })
		slices.Sort(ids)
		return ids
	})
	return s
}

func (s *store) describe(failure *bundle.FailureMode) (graded, edited bool) {
	s.touch(failure.File)
	_, graded = slices.BinarySearch(s.graders(), cmp.Or(failure.GraderID, bundle.GraderID(failure.ID)))
	return graded, s.lock() != nil && s.tx.Edited(s.lock(), failure)
}

func (s *store) touch(file string) {
	if _, seen := s.hashes[file]; !seen {
		s.hashes[file] = s.tx.HashOf(file)
	}
}

func (s *store) storeMerges(m *merger) error {
	absorbed := map[*bundle.FailureMode]bool{}
	for _, merge := range m.merges {
		absorbed[merge.Absorbed] = true
		if lock := s.lock(); lock != nil {
			delete(lock.Authored, merge.Absorbed.ID)
		}
		if err := s.tx.Delete(merge.Absorbed); err != nil {
			return err
		}
	}
	for _, merge := range m.merges {
		if absorbed[merge.Kept] {
			continue
		}
		put := func() error { return s.tx.Put(merge.Kept) }
		if s.lock() != nil && !m.entries[merge.Kept].edited {
			put = func() error { return s.tx.PutAuthored(merge.Kept) }
		}
		if err := put(); err != nil {
			return err
		}
		s.tx.Changed(merge.Kept.File) // inherited keys and comments are no change that Put can see
	}
	return nil
}

// arrange puts each entry in its owner's shard, in the order given. What else a list holds goes last.
func (s *store) arrange(kept []*bundle.FailureMode) error {
	positions := make(map[*yaml.Node]int, len(kept))
	files := map[string]bool{}
	for i, failure := range kept {
		home, err := failure.Home()
		if err != nil {
			return err
		}
		if home != failure.File {
			s.touch(failure.File)
			s.touch(home)
			if err := errors.Join(s.tx.Delete(failure), s.tx.Put(failure)); err != nil {
				return err
			}
		}
		positions[failure.Node], files[home] = i-len(kept), true
	}
	inOrder := func(a, b *yaml.Node) int { return positions[a] - positions[b] }
	for file := range files {
		doc, err := s.tx.Doc(file)
		if err != nil {
			return err
		}
		if items := yamldoc.Items(yamldoc.Get(doc.Root, "failure_modes")); !slices.IsSortedFunc(items, inOrder) {
			s.touch(file)
			slices.SortStableFunc(items, inOrder)
			s.tx.Changed(file)
		}
	}
	return nil
}

// refreshHashes keeps a finished step finished when only this run has changed its files.
func (s *store) refreshHashes() error {
	for file, before := range s.hashes {
		if lock := s.lock(); lock != nil && before != "" && lock.Recorded(file) == before {
			lock.Record(file, s.tx.HashOf(file))
		}
	}
	return s.err
}
