// Package publish is the command that sends a bundle to the hosted platform.
package publish

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
	"evals/pkg/page/publish"
)

// Command returns publish.
func Command() *cli.Command {
	var baseURL string
	return &cli.Command{
		Name:    "publish",
		Summary: "Link this repository to the hosted platform, and upload the bundle",
		Help:    "Exit codes: 0 done; 1 refused or failed; 2 bad usage, or no connection; 3 link --wait is still waiting.",
		Example: "evals publish link\nevals publish upload --dry-run",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			flags.StringVar(&baseURL, "base-url", "", "the platform's `URL` (default $EVALS_PLATFORM_URL, else the linked one, else "+publish.DefaultBaseURL+")")
			return nil
		},
		Sub: []*cli.Command{linkCommand(&baseURL), uploadCommand(&baseURL)},
	}
}

// runner declares what both subcommands take, and gives errors this command's exit codes.
func runner(flags *pflag.FlagSet, baseURL *string, work func(*cli.Env, *publish.Client) error) cli.Runner {
	dir := cli.EvalsDirFlag(flags)
	flags.StringVar(baseURL, "base-url", *baseURL, "the platform's `URL`")
	return func(env *cli.Env, args []string) error {
		if len(args) > 0 {
			return cli.Usagef("unexpected argument %q; name the bundle with --evals-dir", args[0])
		}
		switch err := work(env, &publish.Client{EvalsDir: *dir, BaseURL: *baseURL, Getenv: env.Getenv, Now: env.Now, Sleep: time.Sleep}); {
		case errors.Is(err, publish.ErrStillWaiting):
			fmt.Fprintf(env.Stdout, "Not linked yet: %v. Run link --wait again.\n", err)
			return cli.Exit(cli.CouldNotRun)
		case errors.Is(err, publish.ErrNotLinked):
			fmt.Fprintln(env.Stderr, err) // callers look for a line that starts with these words
			return cli.Exit(cli.FoundProblem)
		case errors.Is(err, publish.ErrUnreachable) || errors.Is(err, publish.ErrBadSetting):
			return cli.Fail(cli.BadInput, err)
		default:
			return cli.Fail(cli.FoundProblem, err)
		}
	}
}
