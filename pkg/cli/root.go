package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"evals"
)

func Root() *Command {
	return &Command{
		Name:    "evals",
		Summary: "Build, run and maintain an eval suite for a product that calls language models",
		Help:    "Exit codes: 0 fine, 1 found a problem, 2 bad usage or input, 3 could not do the work.",
		Example: "evals init --traces traces.jsonl\nevals run traces.jsonl --kind deterministic",
		Sub: slices.Concat(
			group("Test your product", statusCommand(), runCommand(), viewCommand(), compareCommand(), casesCommand()),
			group("Get started, and get data", initCommand(), recordCommand(), ingestCommand(), scanCommand()),
			group("Keep the suite sound", driftCommand(), probeCommand(), calibrateCommand(), Validate()),
			group("Work on the suite's files", Audit(), Dedup(), Finalize(), Viewer(), Publish(), PipelineIO()),
			group("For the plugin's skills and hooks",
				startCommand(), stepCommand(), replyCommand(), briefCommand(), submitCommand(), improveCommand(), hookCommand(), versionCommand()),
		),
	}
}

func group(heading string, commands ...*Command) []*Command {
	commands[0].Heading = heading
	return commands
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
