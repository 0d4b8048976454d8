package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

type stamp struct {
	author, digest, grounding string
	contractVersion           int
}

func stampCommand() *Command {
	return &Command{
		Name: "stamp-meta", Args: "GRADER.yaml", Summary: "Record in a grader's _meta who wrote it, when, and from what",
		Help:    "The other keys of _meta stay, and so does the lock. The bundle is the one that holds the file.",
		Example: "evals pipeline_io stamp-meta .tessary/graders/reply/too_long.yaml --author default --synth-inputs-digest 5d41402abc4b2a76",
		Setup: func(flags *pflag.FlagSet) Runner {
			var s stamp
			flags.StringVar(&s.author, "author", "", "the author's `name` (required)")
			flags.StringVar(&s.digest, "synth-inputs-digest", "", "the `digest` of what the author was given (required)")
			flags.IntVar(&s.contractVersion, "author-contract-version", bundle.AuthorContractVersion, "the `version` of the authoring contract")
			flags.StringVar(&s.grounding, "grounding", "", "observed, if real traces informed the grader, or none")
			return inBundle(1, 1, func(_ *Env, _ string, args []string) error {
				switch {
				case strings.TrimSpace(s.author) == "" || strings.TrimSpace(s.digest) == "":
					return Usagef("--author and --synth-inputs-digest are required")
				case s.grounding != "" && s.grounding != "observed" && s.grounding != "none":
					return Usagef("--grounding must be observed or none, not %q", s.grounding)
				}
				return s.run(args[0])
			})(flags)
		},
	}
}

func (s *stamp) run(typed string) error {
	path, err := filepath.Abs(typed)
	if err == nil {
		_, err = os.Stat(typed)
	}
	if err != nil {
		return Fail(FoundProblem, err)
	}
	dir, file := splitAtBundle(path)
	return blameFiles(FoundProblem, bundle.EditFile(dir, file, func(root *yaml.Node, now string) error {
		meta := yamldoc.Get(root, "_meta")
		switch {
		case len(root.Content) == 0:
			return Fail(FoundProblem, fmt.Errorf("%s is empty", typed))
		case yamldoc.IsNull(meta):
			yamldoc.Set(root, "_meta", yamldoc.New().Root)
		case !yamldoc.IsMapping(meta):
			return finding.At(path, meta, yamldoc.Rule, "_meta must be a mapping, not %s", yamldoc.Describe(meta))
		}
		s.apply(yamldoc.Get(root, "_meta"), now)
		return nil
	}))
}

func (s *stamp) apply(meta *yaml.Node, now string) {
	yamldoc.Set(meta, "author", yamldoc.String(s.author))
	yamldoc.Set(meta, "synthesized_at", yamldoc.String(now))
	yamldoc.Set(meta, "synth_inputs_digest", yamldoc.String(s.digest))
	yamldoc.Set(meta, "author_contract_version", &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(s.contractVersion)})
	switch s.grounding {
	case "observed":
		yamldoc.Set(meta, "grounding", yamldoc.String(s.grounding))
	case "none":
		yamldoc.Delete(meta, "grounding") // some validators of the format accept no value but observed
	}
}

// splitAtBundle finds the bundle whose graders folder holds path. For a file in none, it is the file's own folder.
func splitAtBundle(path string) (dir, file string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		dir = filepath.Dir(folder)
		if _, err := os.Stat(filepath.Join(dir, bundle.PipelineDir)); filepath.Base(folder) == bundle.GradersDir && !errors.Is(err, os.ErrNotExist) {
			return dir, bundle.GradersDir + filepath.ToSlash(strings.TrimPrefix(path, folder))
		}
	}
	return filepath.Dir(path), filepath.Base(path)
}
