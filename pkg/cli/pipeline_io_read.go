package cli

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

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
