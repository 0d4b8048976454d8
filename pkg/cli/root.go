package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals"
)

func Root() *Command {
	return &Command{
		Name:    "evals",
		Summary: "Build, run and maintain an eval suite for a product that calls language models",
		Help:    "Exit codes: 0 fine, 1 found a problem, 2 bad usage or input, 3 could not do the work.",
		Example: "evals init --traces traces.jsonl\nevals run traces.jsonl --kind deterministic",
		Sub: []*Command{
			initCommand(), statusCommand(), runCommand(), compareCommand(), viewCommand(), driftCommand(),
			recordCommand(), casesCommand(), improveCommand(), calibrateCommand(), probeCommand(), scanCommand(), ingestCommand(),
			Validate(), Audit(), Dedup(), Finalize(), Viewer(), Publish(), PipelineIO(),
			startCommand(), stepCommand(), replyCommand(), briefCommand(), submitCommand(), hookCommand(),
			versionCommand(),
		},
	}
}

func versionCommand() *Command {
	return &Command{
		Name: "version", Summary: "Print the plugin's version", Example: "evals version",
		Setup: func(*pflag.FlagSet) Runner {
			return func(env *Env, _ []string) error {
				_, err := fmt.Fprintln(env.Stdout, evals.Version())
				return err
			}
		},
	}
}
