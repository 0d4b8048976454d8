package bundle

import (
	"errors"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
)

// Lock returns the lock for changing. The transaction stores it at its end, if it has changed.
func (tx *Tx) Lock() (*Lock, error) {
	var err error
	if tx.lock == nil {
		tx.lock, err = tx.Reader.Lock()
	}
	return tx.lock, err
}

// CompleteStep records the files, as they now are, among the outputs of a unit of work.
func (tx *Tx) CompleteStep(label string, files ...string) error {
	lock, err := tx.Lock()
	if err != nil {
		return err
	}
	for _, file := range files {
		lock.Record(file, tx.HashOf(file))
	}
	lock.Steps[label] = lock.Steps[label].with(tx.Stamp(), files)
	return nil
}

// SaveLock stages the lock as the transaction has changed it so far. The transaction's end does so too.
func (tx *Tx) SaveLock() error {
	lock := tx.lock
	if lock == nil {
		return nil
	}
	stored, err := tx.Reader.Lock()
	if err != nil || stored.Version > 0 && lock.same(stored) {
		return err
	}
	lock.Version, lock.SynthesizedAt = lockVersion, tx.Stamp()
	// The sections of hashes are long, so they are edited in place and not by way of a second tree.
	small := func(l Lock) (*yaml.Node, error) {
		l.Shards, l.Graders, l.Authored = nil, nil, nil
		return yamldoc.From(&l)
	}
	before, errBefore := small(*stored)
	after, errAfter := small(*lock)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	root := stored.Node
	for key, value := range yamldoc.Pairs(before) {
		if yamldoc.IsNull(yamldoc.Get(root, key.Value)) {
			yamldoc.Set(root, key.Value, yamldoc.Clone(value))
		}
	}
	yamldoc.Patch(root, before, after)
	setHashes(root, "shards", lock.Shards)
	setHashes(root, "graders", lock.Graders)
	if lock.Authored != nil {
		setHashes(root, "authored", lock.Authored)
	}
	tx.Changed(LockFile)
	return nil
}

// setHashes keeps the keys sorted, so that two branches seldom add entries at the same line.
func setHashes(root *yaml.Node, section string, hashes map[string]string) {
	if !yamldoc.IsMapping(yamldoc.Get(root, section)) {
		yamldoc.Set(root, section, yamldoc.New().Root)
	}
	mapping := yamldoc.Get(root, section)
	old := make(map[string][]*yaml.Node, yamldoc.Len(mapping))
	for pair := range slices.Chunk(mapping.Content, 2) {
		old[pair[0].Value] = pair
	}
	mapping.Content = make([]*yaml.Node, 0, 2*len(hashes))
	for _, key := range slices.Sorted(maps.Keys(hashes)) {
		pair := old[key]
		if pair == nil {
			pair = []*yaml.Node{yamldoc.String(key), yamldoc.String(hashes[key])}
		}
		yamldoc.Set(&yaml.Node{Kind: yaml.MappingNode, Content: pair}, key, yamldoc.String(hashes[key]))
		yamldoc.Append(mapping, pair...)
	}
}

func (l *Lock) same(other *Lock) bool {
	sameDigest := l.InputsDigest == other.InputsDigest ||
		l.InputsDigest != nil && other.InputsDigest != nil && *l.InputsDigest == *other.InputsDigest
	return sameDigest && maps.Equal(l.Shards, other.Shards) && maps.Equal(l.Graders, other.Graders) &&
		maps.Equal(l.Authored, other.Authored) && (l.Authored == nil) == (other.Authored == nil) &&
		maps.EqualFunc(l.Steps, other.Steps, func(a, b Step) bool { return a.At == b.At && slices.Equal(a.Outputs, b.Outputs) })
}
