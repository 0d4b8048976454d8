// Package root lists the commands of the evals binary.
package root

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals"
	"evals/pkg/cli"
	"evals/pkg/cmd/audit"
	"evals/pkg/cmd/calibrate"
	"evals/pkg/cmd/cases"
	"evals/pkg/cmd/dedup"
	"evals/pkg/cmd/drift"
	"evals/pkg/cmd/finalize"
	"evals/pkg/cmd/hook"
	"evals/pkg/cmd/ingest"
	"evals/pkg/cmd/initcmd"
	"evals/pkg/cmd/pipelineio"
	"evals/pkg/cmd/publish"
	"evals/pkg/cmd/record"
	"evals/pkg/cmd/run"
	"evals/pkg/cmd/scan"
	"evals/pkg/cmd/synthcmd"
	"evals/pkg/cmd/validate"
	"evals/pkg/cmd/view"
	"evals/pkg/cmd/viewer"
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
