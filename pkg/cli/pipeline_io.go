package cli

import (
	"math"
	"slices"

	"github.com/spf13/pflag"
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
