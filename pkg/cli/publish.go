package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/page/publish"
)

func Publish() *Command {
	var baseURL string
	return &Command{
		Name:    "publish",
		Summary: "Link this repository to the hosted platform, and upload the bundle",
		Help:    "Exit codes: 0 done; 1 refused or failed; 2 bad usage, or no connection; 3 link --wait is still waiting.",
		Example: "evals publish link\nevals publish upload --dry-run",
		Setup: func(flags *pflag.FlagSet) Runner {
			flags.StringVar(&baseURL, "base-url", "", "the platform's `URL` (default $EVALS_PLATFORM_URL, else the linked one, else "+publish.DefaultBaseURL+")")
			return nil
		},
		Sub: []*Command{linkCommand(&baseURL), uploadCommand(&baseURL)},
	}
}

// publishRunner declares what both subcommands take, and gives errors this command's exit codes.
func publishRunner(flags *pflag.FlagSet, baseURL *string, work func(*Env, *publish.Client) error) Runner {
	dir := EvalsDirFlag(flags)
	flags.StringVar(baseURL, "base-url", *baseURL, "the platform's `URL`")
	return func(env *Env, args []string) error {
		if len(args) > 0 {
			return Usagef("unexpected argument %q; name the bundle with --evals-dir", args[0])
		}
		switch err := work(env, &publish.Client{EvalsDir: *dir, BaseURL: *baseURL, Getenv: env.Getenv, Now: env.Now, Sleep: time.Sleep}); {
		case errors.Is(err, publish.ErrStillWaiting):
			fmt.Fprintf(env.Stdout, "Not linked yet: %v. Run link --wait again.\n", err)
			return Exit(CouldNotRun)
		case errors.Is(err, publish.ErrNotLinked):
			fmt.Fprintln(env.Stderr, err) // callers look for a line that starts with these words
			return Exit(FoundProblem)
		case errors.Is(err, publish.ErrUnreachable) || errors.Is(err, publish.ErrBadSetting):
			return Fail(BadInput, err)
		default:
			return Fail(FoundProblem, err)
		}
	}
}
