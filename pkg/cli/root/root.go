// Package root lists the commands of the evals binary.
package root

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals"
	"evals/pkg/cli"
	"evals/pkg/cli/audit"
	"evals/pkg/cli/calibrate"
	"evals/pkg/cli/cases"
	"evals/pkg/cli/dedup"
	"evals/pkg/cli/drift"
	"evals/pkg/cli/finalize"
	"evals/pkg/cli/hook"
	"evals/pkg/cli/ingest"
	"evals/pkg/cli/initcmd"
	"evals/pkg/cli/pipelineio"
	"evals/pkg/cli/publish"
	"evals/pkg/cli/record"
	"evals/pkg/cli/run"
	"evals/pkg/cli/scan"
	"evals/pkg/cli/synthcmd"
	"evals/pkg/cli/validate"
	"evals/pkg/cli/view"
	"evals/pkg/cli/viewer"
)

// Command returns evals itself.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "evals",
		Summary: "Build, run and maintain an eval suite for a product that calls language models",
		Help:    "Exit codes: 0 fine, 1 found a problem, 2 bad usage or input, 3 could not do the work.",
		Example: "evals init --traces traces.jsonl\nevals run traces.jsonl --kind deterministic",
		Sub: []*cli.Command{
			initcmd.Command(), synthcmd.Status(), run.Command(), view.Command(), drift.Command(),
			record.Command(), cases.Command(), calibrate.Command(), scan.Command(), ingest.Command(),
			validate.Command(), audit.Command(), dedup.Command(), finalize.Command(), viewer.Command(), publish.Command(), pipelineio.Command(),
			synthcmd.Start(), synthcmd.Step(), synthcmd.Reply(), synthcmd.Brief(), synthcmd.Submit(), hook.Command(),
			version(),
		},
	}
}

func version() *cli.Command {
	return &cli.Command{
		Name: "version", Summary: "Print the plugin's version", Example: "evals version",
		Setup: func(*pflag.FlagSet) cli.Runner {
			return func(env *cli.Env, _ []string) error {
				_, err := fmt.Fprintln(env.Stdout, evals.Version())
				return err
			}
		},
	}
}
