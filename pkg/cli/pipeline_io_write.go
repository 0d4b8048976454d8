package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// A shardWriter is a subcommand that stores the content of one shard.
type shardWriter struct {
	name string
	// target is the file, or the folder of the shards that are named after a site.
	target string
	// key is the top-level key of the content. Without one, the content is the whole file.
	key     string
	list    bool
	content string // for help
	example string
}

func writeCommands() []*Command {
	var commands []*Command
	for _, w := range []shardWriter{
		{"write-meta", bundle.MetaFile, "", false, "a mapping of version, product_hint, runtime and progress", `{"product_hint": "Support desk"}`},
		{"write-packs", bundle.PacksFile, "packs", true, "the list of engaged packs", `[{"id": "quality"}]`},
		{"write-product-profile", bundle.ProfileFile, "product_profile", false, "the profile's mapping", `{"domain": "Customer support"}`},
		{"write-invariants", bundle.InvariantsFile, "", false, "a mapping of implicit_invariants and invariant_coverage", `{"implicit_invariants": []}`},
		{"write-chains", bundle.ChainsFile, "chains", true, "the list of chains", `[]`},
		{"write-taxonomy", bundle.TaxonomyFile, "taxonomy", true, "the list of nodes", `[]`},
		{"write-call-site", bundle.SitesDir, "", false, "a call site's mapping, whose id names the file", `{"id": "reply"}`},
		{"write-failure-modes-for-site", bundle.FailuresDir, "failure_modes", true, "the list of a site's failure modes", `[]`},
		{"write-chain-failure-modes", bundle.ChainFailsFile, "failure_modes", true, "the list of all chains' failure modes", `[]`},
		{"write-quality-dimensions-for-site", bundle.DimensionsDir, "quality_dimensions", true, "the list of a site's dimensions", `[]`},
	} {
		commands = append(commands, w.command())
	}
	return commands
}

func (w shardWriter) perSite() bool { return !strings.HasSuffix(w.target, ".yaml") }

func (w shardWriter) command() *Command {
	usage, example, ids, shown := "[FILE]", "", 0, w.target
	if w.perSite() {
		shown += "/ID.yaml"
		if w.key != "" {
			usage, example, ids = "ID [FILE]", " reply", 1
		}
	}
	return &Command{
		Name: w.name, Args: usage, Summary: "Write " + shown,
		Help:    "Reads " + w.content + ", as YAML or JSON, from FILE or stdin.\nPrints the path. It validates nothing, and leaves the lock alone.",
		Example: fmt.Sprintf("echo '%s' | evals pipeline_io %s%s", w.example, w.name, example),
		Setup: inBundle(ids, ids+1, func(env *Env, dir string, args []string) error {
			content, err := w.read(env, args[ids:])
			if err != nil {
				return Fail(BadInput, err)
			}
			file, err := w.file(content, args[:ids])
			if err != nil {
				return Fail(BadInput, err)
			}
			if err := bundle.Create(dir, func(tx *bundle.Tx) error { w.store(tx, file, content); return nil }); err != nil {
				return err
			}
			path, err := resolvePath(filepath.Join(dir, file))
			if err == nil {
				_, err = fmt.Fprintln(env.Stdout, path)
			}
			return err
		}),
	}
}

func (w shardWriter) read(env *Env, files []string) (*yaml.Node, error) {
	name, in := "stdin", env.Stdin
	if len(files) > 0 && files[0] != "-" {
		file, err := os.Open(files[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name, in = files[0], file
	}
	data, err := io.ReadAll(io.LimitReader(in, yamldoc.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	content, err := yamldoc.ParseValue(name, data)
	if err != nil {
		return nil, err
	}
	if w.key != "" {
		content = cmp.Or(yamldoc.Get(content, w.key), content) // the shard as it is stored will also do
	}
	if w.list && !yamldoc.IsList(content) || !w.list && !yamldoc.IsMapping(content) {
		return nil, fmt.Errorf("%s holds %s; expected %s", name, yamldoc.Describe(content), w.content)
	}
	return content, nil
}

func (w shardWriter) file(content *yaml.Node, ids []string) (string, error) {
	switch id := yamldoc.Get(content, "id"); {
	case !w.perSite():
		return w.target, nil
	case len(ids) > 0:
		return bundle.ShardPath(w.target, ids[0])
	case yamldoc.IsText(id):
		return bundle.ShardPath(w.target, id.Value)
	}
	return "", errors.New("the call site needs an id that is text")
}

// store replaces the shard's content. The comments on what stays, and top-level keys beside w.key, survive.
func (w shardWriter) store(tx *bundle.Tx, file string, content *yaml.Node) {
	doc, err := tx.Doc(file)
	if err != nil {
		doc = yamldoc.New() // writing a shard anew is how a broken one is mended
	}
	before := yamldoc.Clone(doc.Root)
	if w.key != "" {
		yamldoc.Update(doc.Root, w.key, content)
	} else {
		yamldoc.Patch(doc.Root, before, w.withDefaults(content))
	}
	if !yamldoc.Equal(before, doc.Root) {
		tx.SetDoc(file, doc)
	}
}

// withDefaults puts the keys that the format expects first, and supplies those that are missing.
func (w shardWriter) withDefaults(content *yaml.Node) *yaml.Node {
	complete := yamldoc.New().Root
	switch w.target {
	case bundle.MetaFile:
		yamldoc.Set(complete, "version", yamldoc.String(bundle.SchemaVersion))
		yamldoc.Set(complete, "product_hint", yamldoc.Null())
		yamldoc.Set(complete, "runtime", yamldoc.New().Root)
	case bundle.InvariantsFile:
		yamldoc.Set(complete, "implicit_invariants", yamldoc.List())
		yamldoc.Set(complete, "invariant_coverage", yamldoc.List())
	default:
		return content
	}
	for key, value := range yamldoc.Pairs(content) {
		if !yamldoc.IsNull(value) || !slices.Contains([]string{"version", "runtime", "progress"}, key.Value) {
			yamldoc.Set(complete, key.Value, value)
		}
	}
	return complete
}
