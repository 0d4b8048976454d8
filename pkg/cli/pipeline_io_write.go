package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// A shardWriter is a subcommand that stores the content of one shard.
type shardWriter struct {
	name string
	bundle.Shard
	list    bool
	content string // for help
	example string
}

func writeCommands() []*Command {
	var commands []*Command
	for _, w := range []shardWriter{
		{"write-meta", bundle.Shard{Target: bundle.MetaFile}, false, "a mapping of version, product_hint, runtime and progress", `{"product_hint": "Support desk"}`},
		{"write-packs", bundle.Shard{Target: bundle.PacksFile, Key: "packs"}, true, "the list of engaged packs", `[{"id": "quality"}]`},
		{"write-product-profile", bundle.Shard{Target: bundle.ProfileFile, Key: "product_profile"}, false, "the profile's mapping", `{"domain": "Customer support"}`},
		{"write-invariants", bundle.Shard{Target: bundle.InvariantsFile}, false, "a mapping of implicit_invariants and invariant_coverage", `{"implicit_invariants": []}`},
		{"write-chains", bundle.Shard{Target: bundle.ChainsFile, Key: "chains"}, true, "the list of chains", `[]`},
		{"write-taxonomy", bundle.Shard{Target: bundle.TaxonomyFile, Key: "taxonomy"}, true, "the list of nodes", `[]`},
		{"write-call-site", bundle.Shard{Target: bundle.SitesDir}, false, "a call site's mapping, whose id names the file", `{"id": "reply"}`},
		{"write-failure-modes-for-site", bundle.Shard{Target: bundle.FailuresDir, Key: "failure_modes"}, true, "the list of a site's failure modes", `[]`},
		{"write-chain-failure-modes", bundle.Shard{Target: bundle.ChainFailsFile, Key: "failure_modes"}, true, "the list of all chains' failure modes", `[]`},
		{"write-quality-dimensions-for-site", bundle.Shard{Target: bundle.DimensionsDir, Key: "quality_dimensions"}, true, "the list of a site's dimensions", `[]`},
	} {
		commands = append(commands, w.command())
	}
	return commands
}

func (w shardWriter) command() *Command {
	usage, example, ids, shown := "[FILE]", "", 0, w.Target
	if w.PerSite() {
		shown += "/ID.yaml"
		if w.Key != "" {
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
			file, err := w.File(content, args[:ids])
			if err != nil {
				return Fail(BadInput, err)
			}
			if err := bundle.Create(dir, func(tx *bundle.Tx) error { w.Store(tx, file, content); return nil }); err != nil {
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
	if w.Key != "" {
		content = cmp.Or(yamldoc.Get(content, w.Key), content) // the shard as it is stored will also do
	}
	if w.list && !yamldoc.IsList(content) || !w.list && !yamldoc.IsMapping(content) {
		return nil, fmt.Errorf("%s holds %s; expected %s", name, yamldoc.Describe(content), w.content)
	}
	return content, nil
}
