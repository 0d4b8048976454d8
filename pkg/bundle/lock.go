package bundle

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/finding"
	"evals/pkg/yamldoc"
)

// LockRule is the name that findings about a malformed lock carry.
const LockRule = "lock"

// Lock is .synth-lock.yaml: what was written, so that resumed work and people's edits can be told apart.
type Lock struct {
	Origin        `json:"-"`
	Version       int               `json:"version"`
	SynthesizedAt string            `json:"synthesized_at"`
	InputsDigest  *string           `json:"inputs_digest"`
	Shards        map[string]string `json:"shards"`  // file to hash
	Graders       map[string]string `json:"graders"` // GraderKey to hash
	Steps         map[string]Step   `json:"completed_steps"`
	// Authored has, by id, the digest of each record as synthesis wrote it. Unlike the
	// hashes above, nothing but synthesis refreshes it. It is nil in bundles from other tools.
	Authored map[string]string `json:"authored,omitzero"`
}

// Step is a finished unit of work and the files it produced.
type Step struct {
	At      string   `yaml:"at" json:"at"`
	Outputs []string `yaml:"outputs" json:"outputs"`
}

// Lock reads the lock. A missing one is empty; a malformed one is an error, never a fresh start.
func (r *Reader) Lock() (*Lock, error) {
	doc, err := r.Doc(LockFile)
	if err != nil {
		return nil, err
	}
	return ParseLock(r.Path(LockFile), doc.Root)
}

// ParseLock reads the lock in a tree. It avoids yaml.v3's decoding of mappings, which is quadratic in their size.
func ParseLock(name string, root *yaml.Node) (*Lock, error) {
	for _, section := range []string{"shards", "graders", "completed_steps", "authored"} {
		if node := yamldoc.Get(root, section); !yamldoc.IsNull(node) && !yamldoc.IsMapping(node) {
			return nil, finding.At(name, node, LockRule, "%s must be a mapping, not %s", section, yamldoc.Describe(node))
		}
	}
	lock := &Lock{
		Origin:        Origin{File: LockFile, Node: root},
		SynthesizedAt: yamldoc.Scalar(yamldoc.Get(root, "synthesized_at")),
		Shards:        scalars(yamldoc.Get(root, "shards")),
		Graders:       scalars(yamldoc.Get(root, "graders")),
		Steps:         map[string]Step{},
	}
	if authored := yamldoc.Get(root, "authored"); authored != nil {
		lock.Authored = scalars(authored)
	}
	if digest := yamldoc.Scalar(yamldoc.Get(root, "inputs_digest")); digest != "" {
		lock.InputsDigest = &digest
	}
	for label, node := range yamldoc.Pairs(yamldoc.Get(root, "completed_steps")) {
		var step Step
		if err := yamldoc.Decode(node, &step); err != nil {
			return nil, yamldoc.AsFinding(name, err)
		}
		lock.Steps[label.Value] = step
	}
	return lock, yamldoc.Decode(yamldoc.Get(root, "version"), &lock.Version)
}

func scalars(mapping *yaml.Node) map[string]string {
	values := map[string]string{}
	for key, value := range yamldoc.Pairs(mapping) {
		values[key.Value] = yamldoc.Scalar(value)
	}
	return values
}

func (l *Lock) section(file string) (hashes map[string]string, key string) {
	if strings.HasPrefix(file, GradersDir+"/") {
		return l.Graders, GraderKey(file)
	}
	return l.Shards, file
}

// Recorded returns the hash that the lock has for a file, or "".
func (l *Lock) Recorded(file string) string {
	hashes, key := l.section(file)
	return hashes[key]
}

// Record notes a file's hash. An empty hash forgets the file.
func (l *Lock) Record(file, hash string) {
	if hashes, key := l.section(file); hash == "" {
		delete(hashes, key)
	} else {
		hashes[key] = hash
	}
}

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
	outputs := slices.Concat(lock.Steps[label].Outputs, files)
	slices.Sort(outputs)
	lock.Steps[label] = Step{At: tx.Stamp(), Outputs: slices.Compact(outputs)}
	return nil
}

func (tx *Tx) saveLock() error {
	if tx.lock == nil {
		return nil
	}
	stored, err := tx.Reader.Lock()
	if err != nil || tx.Exists(LockFile) && tx.lock.same(stored) {
		return err
	}
	tx.lock.Version, tx.lock.SynthesizedAt = max(tx.lock.Version, 1), tx.Stamp()
	before, err := yamldoc.From(stored)
	if err != nil {
		return err
	}
	after, err := yamldoc.From(tx.lock)
	if err != nil {
		return err
	}
	if len(stored.Node.Content) == 0 {
		before = yamldoc.New().Root // so that a new lock gets every key
	}
	yamldoc.Patch(stored.Node, before, after)
	tx.Changed(LockFile)
	return nil
}

func (l *Lock) same(other *Lock) bool {
	sameDigest := l.InputsDigest == other.InputsDigest ||
		l.InputsDigest != nil && other.InputsDigest != nil && *l.InputsDigest == *other.InputsDigest
	return sameDigest && maps.Equal(l.Shards, other.Shards) && maps.Equal(l.Graders, other.Graders) &&
		maps.Equal(l.Authored, other.Authored) && (l.Authored == nil) == (other.Authored == nil) &&
		maps.EqualFunc(l.Steps, other.Steps, func(a, b Step) bool { return a.At == b.At && slices.Equal(a.Outputs, b.Outputs) })
}
