// Package finalize brings a bundle's derived files up to date: meta.yaml, report.md and the lock.
package finalize

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// Options are values to record. A zero value keeps what the bundle has.
type Options struct {
	Version      string
	ProductHint  string
	Runtime      *yaml.Node // a mapping, which replaces the one in meta.yaml
	InputsDigest string
	SkipMeta     bool
	SkipReport   bool
}

// Write updates the derived files, and returns the bundle as it then is. A file that is up to date is not written.
func Write(tx *bundle.Tx, options Options) (*bundle.Bundle, error) {
	b, err := tx.LoadWithLock()
	if err != nil {
		return nil, err
	}
	lock, err := tx.Lock()
	if err != nil {
		return nil, err
	}
	if !options.SkipMeta {
		if b.Meta, err = writeMeta(tx, b, options); err != nil {
			return nil, err
		}
	}
	if !options.SkipReport {
		if text := Report(b); bundle.Hash(text) != tx.HashOf(bundle.ReportFile) {
			tx.Write(bundle.ReportFile, text)
		}
		if lock.Recorded(bundle.ReportFile) != "" {
			lock.Record(bundle.ReportFile, tx.HashOf(bundle.ReportFile))
		}
	}
	if options.InputsDigest != "" {
		lock.InputsDigest = &options.InputsDigest
	}
	return b, refreshLock(tx, b, lock)
}

func writeMeta(tx *bundle.Tx, b *bundle.Bundle, options Options) (*bundle.Meta, error) {
	doc, err := tx.Doc(bundle.MetaFile)
	if err != nil {
		return nil, err
	}
	root, before := doc.Root, yamldoc.Clone(doc.Root)
	set := func(key string, given, fallback *yaml.Node) {
		if given != nil {
			yamldoc.Update(root, key, given)
		} else if yamldoc.IsNull(yamldoc.Get(root, key)) {
			yamldoc.Set(root, key, fallback)
		}
	}
	set("version", text(options.Version), yamldoc.String(bundle.SchemaVersion))
	set("product_hint", text(options.ProductHint), yamldoc.Null())
	set("runtime", options.Runtime, yamldoc.New().Root)
	progress, err := yamldoc.From(b.Progress())
	if err != nil {
		return nil, err
	}
	for key, value := range yamldoc.Pairs(yamldoc.Get(root, "progress")) {
		yamldoc.Set(progress, key.Value, cmp.Or(yamldoc.Get(progress, key.Value), value))
	}
	yamldoc.Update(root, "progress", progress)
	if !yamldoc.Equal(before, root) {
		tx.Changed(bundle.MetaFile)
	}
	meta := &bundle.Meta{Origin: bundle.Origin{File: bundle.MetaFile, Node: root}}
	yamldoc.Decode(root, meta)
	return meta, nil
}

func text(value string) *yaml.Node {
	if value == "" {
		return nil
	}
	return yamldoc.String(value)
}

// refreshLock records every shard and grader as it is, apart from a grader with an edit that its _meta does not declare.
func refreshLock(tx *bundle.Tx, b *bundle.Bundle, lock *bundle.Lock) error {
	// Without digests the old hashes are the only trace of an edit, so they must become digests before they go.
	if lock.Authored == nil && slices.ContainsFunc(b.AuthoredRecords(), func(record bundle.Authored) bool { return tx.Diverged(lock, record) }) {
		if err := tx.Adopt(b); err != nil {
			return err
		}
	}
	shards, err := tx.List(bundle.PipelineDir, ".yaml")
	if err != nil {
		return err
	}
	for file := range lock.Shards {
		if strings.HasPrefix(file, bundle.PipelineDir+"/") && strings.HasSuffix(file, ".yaml") || !tx.Exists(file) {
			delete(lock.Shards, file)
		}
	}
	for _, file := range shards {
		lock.Record(file, tx.HashOf(file))
	}
	graders := make(map[string]string, len(b.Graders))
	for _, grader := range bundle.Own(b.Graders) {
		if hash := lock.Recorded(grader.File); tx.UndeclaredEdit(lock, grader) {
			graders[bundle.GraderKey(grader.File)] = hash
		} else if grader.Hash != "" {
			graders[bundle.GraderKey(grader.File)] = grader.Hash
		}
	}
	lock.Graders = graders
	return nil
}
