package bundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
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

// with returns the step, finished at that time, with more outputs.
func (s Step) with(at string, outputs []string) Step {
	return Step{At: at, Outputs: slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Outputs, outputs))))}
}

const lockVersion = 1

var (
	lockSections = []string{"shards", "graders", "completed_steps", "authored"}
	lockKeys     = append([]string{"version", "synthesized_at", "inputs_digest"}, lockSections...)
	errNewerLock = errors.New("update the plugin")
)

// Lock reads the lock. A missing one is empty; a malformed one is an error, never a fresh start.
func (r *Reader) Lock() (*Lock, error) {
	var lock *Lock
	doc, err := r.Doc(LockFile)
	if err == nil {
		lock, err = parseLock(r.Path(LockFile), doc.Root)
	}
	if err != nil {
		problem := yamldoc.AsFinding(r.Path(LockFile), err)
		problem.Message += fmt.Sprintf("; to rebuild the lock, run: evals pipeline_io repair-lock --evals-dir %q", r.Dir)
		return nil, problem
	}
	if lock.Version > lockVersion {
		problem := finding.At(r.Path(LockFile), yamldoc.Get(doc.Root, "version"), LockRule, "the lock has version %d, and this release knows only %d", lock.Version, lockVersion)
		return nil, fmt.Errorf("%w: %w", problem, errNewerLock)
	}
	return lock, nil
}

// AsLocked reports whether a file exists and has the hash that the lock records for it.
func (r *Reader) AsLocked(lock *Lock, file string) bool {
	return lock.Recorded(file) != "" && lock.Recorded(file) == r.HashOf(file)
}

func parseLock(name string, root *yaml.Node) (*Lock, error) {
	for _, section := range lockSections {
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
		yamldoc.Decode(node, &step)
		lock.Steps[label.Value] = step
	}
	yamldoc.Decode(yamldoc.Get(root, "version"), &lock.Version)
	return lock, nil
}

func scalars(mapping *yaml.Node) map[string]string {
	values := make(map[string]string, yamldoc.Len(mapping))
	for key, value := range yamldoc.Pairs(mapping) {
		values[key.Value] = yamldoc.Scalar(value)
	}
	return values
}

func (l *Lock) section(file string) (hashes map[string]string, key string) {
	if strings.HasPrefix(file, GradersDir+"/") && strings.HasSuffix(file, ".yaml") {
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
