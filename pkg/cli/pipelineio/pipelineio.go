// Package pipelineio is the command for single reads and writes of a bundle's files.
package pipelineio

import (
	"math"
	"slices"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
)

// Command returns pipeline_io.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "pipeline_io",
		Summary: "Lock, check, stamp, read and write a bundle's files, one at a time",
		Example: "evals pipeline_io lock B .tessary/pipeline/packs.yaml\nevals pipeline_io check-step B",
		Sub: slices.Concat(
			[]*cli.Command{lockCommand(), checkFileCommand(), checkStepCommand(), repairLockCommand(), stampCommand(), loadCommand(), checkShardCommand()},
			writeCommands(),
		),
	}
}

const many = math.MaxInt

// inBundle is the Setup of a subcommand that has no flag but --evals-dir, and from least to most arguments.
func inBundle(least, most int, run func(env *cli.Env, dir string, args []string) error) func(*pflag.FlagSet) cli.Runner {
	return func(flags *pflag.FlagSet) cli.Runner {
		dir := cli.EvalsDirFlag(flags)
		return func(env *cli.Env, args []string) error {
			switch {
			case len(args) < least:
				return cli.Usagef("an argument is missing")
			case len(args) > most:
				return cli.Usagef("unexpected argument %q", args[most])
			}
			return run(env, *dir, args)
		}
	}
}
