package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func PipelineIO() *Command {
	return &Command{
		Name:    "pipeline_io",
		Summary: "Lock, check, stamp, read and write a bundle's files, one at a time",
		Example: "evals pipeline_io lock B .tessary/pipeline/packs.yaml\nevals pipeline_io check-step B",
		Sub: slices.Concat(
			[]*Command{lockCommand(), checkFileCommand(), checkStepCommand(), repairLockCommand(), stampCommand(), loadCommand(), checkShardCommand()},
			writeCommands(),
		),
	}
}

const many = math.MaxInt

// inBundle is the Setup of a subcommand that has no flag but --evals-dir, and from least to most arguments.
func inBundle(least, most int, run func(env *Env, dir string, args []string) error) func(*pflag.FlagSet) Runner {
	return func(flags *pflag.FlagSet) Runner {
		dir := EvalsDirFlag(flags)
		return func(env *Env, args []string) error {
			switch {
			case len(args) < least:
				return Usagef("an argument is missing")
			case len(args) > most:
				return Usagef("unexpected argument %q", args[most])
			}
			return run(env, *dir, args)
		}
	}
}

func loadCommand() *Command {
	return &Command{
		Name: "load-pipeline", Summary: "Print the whole pipeline as one JSON document",
		Example: "evals pipeline_io load-pipeline > pipeline.json",
		Setup: inBundle(0, 0, func(env *Env, dir string, _ []string) error {
			b, err := bundle.LoadPipeline(dir)
			if err != nil {
				return Fail(BadInput, err)
			}
			return env.PrintJSON(jsontext.Value(yamldoc.AppendJSON(nil, b.View())))
		}),
	}
}

func checkShardCommand() *Command {
	return &Command{
		Name: "check-shard", Args: "FILE [KEY...]", Summary: "Exit 0 if a file is a YAML mapping with those top-level keys, and 1 if not",
		Example: "evals pipeline_io check-shard .tessary/pipeline/invariants.yaml implicit_invariants invariant_coverage",
		Setup: inBundle(1, many, func(_ *Env, _ string, args []string) error {
			doc, err := yamldoc.ReadFile(args[0])
			if err != nil {
				return Fail(FoundProblem, err)
			}
			if len(doc.Root.Content) == 0 {
				return Fail(FoundProblem, fmt.Errorf("%s is empty", args[0]))
			}
			var missing finding.List
			for _, key := range args[1:] {
				if yamldoc.Key(doc.Root, key) == nil {
					missing = append(missing, finding.At(args[0], nil, yamldoc.Rule, "the top-level key %s is missing", key))
				}
			}
			return Fail(FoundProblem, missing.Err())
		}),
	}
}

func stampCommand() *Command {
	return &Command{
		Name: "stamp-meta", Args: "GRADER.yaml", Summary: "Record in a grader's _meta who wrote it, when, and from what",
		Help:    "The other keys of _meta stay, and so does the lock. The bundle is the one that holds the file.",
		Example: "evals pipeline_io stamp-meta .tessary/graders/reply/too_long.yaml --author default --synth-inputs-digest 5d41402abc4b2a76",
		Setup: func(flags *pflag.FlagSet) Runner {
			var s bundle.Stamp
			flags.StringVar(&s.Author, "author", "", "the author's `name` (required)")
			flags.StringVar(&s.InputsDigest, "synth-inputs-digest", "", "the `digest` of what the author was given (required)")
			flags.IntVar(&s.ContractVersion, "author-contract-version", bundle.AuthorContractVersion, "the `version` of the authoring contract")
			flags.StringVar(&s.Grounding, "grounding", "", "observed, if real traces informed the grader, or none")
			return inBundle(1, 1, func(_ *Env, _ string, args []string) error {
				switch {
				case strings.TrimSpace(s.Author) == "" || strings.TrimSpace(s.InputsDigest) == "":
					return Usagef("--author and --synth-inputs-digest are required")
				case s.Grounding != "" && s.Grounding != "observed" && s.Grounding != "none":
					return Usagef("--grounding must be observed or none, not %q", s.Grounding)
				}
				if _, err := os.Stat(args[0]); err != nil {
					return Fail(FoundProblem, err)
				}
				return blameFiles(FoundProblem, s.Apply(args[0]))
			})(flags)
		},
	}
}
