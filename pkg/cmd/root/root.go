// Package root lists the commands of the evals binary.
package root

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals"
	"evals/pkg/cli"
)

// The other files of this package each add their commands to this list.
var commands []*cli.Command

// Command returns evals itself.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "evals",
		Summary: "Build, run and maintain an eval suite for a product that calls language models",
		Help:    "Exit codes: 0 fine, 1 found a problem, 2 bad usage or input, 3 could not do the work.",
		Example: "evals status",
		Sub:     append(commands, version()),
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
