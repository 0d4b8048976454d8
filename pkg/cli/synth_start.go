package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/synth/machine"
)

func startCommand() *Command {
	return &Command{
		Name: "start", Args: "[REPOSITORY]",
		Summary: "Begin or resume a synthesis, and print its first step (the skill runs this)",
		Help:    "The bundle is REPOSITORY/.tessary unless --evals-dir names another.",
		Example: "evals start --hint 'Support desk for a bike shop' --pack security\nevals start --complete all",
		Setup: func(flags *pflag.FlagSet) Runner {
			var options machine.Options
			flags.StringVar(&options.Hint, "hint", "", "a sentence or two on what the product does")
			flags.StringArrayVar(&options.Traces, "traces", nil, "import this `file` or folder of traces (repeatable)")
			flags.StringSliceVar(&options.Packs, "pack", nil, "engage the pack with this `id` (repeatable)")
			flags.StringSliceVar(&options.NoPacks, "no-pack", nil, "leave out the pack with this `id` (repeatable)")
			flags.IntVar(&options.PauseEvery, "pause-every", 0, "after the first two sites, stop every `N` sites")
			flags.StringVar(&options.Complete, "complete", "", "write the deferred graders of the site or chain with this `id`, or of all")
			flags.StringVar(&options.Only, "only", "", "write again only the grader, or the graders of the site or chain, with this `id`")
			flags.BoolVar(&options.Force, "force", false, "do everything again, and overwrite edits made by hand")
			flags.BoolVar(&options.Publish, "publish", false, "agree to uploading the suite to the hosted platform")
			flags.StringVar(&options.Author, "author", "", "have the skill of this `name` write the graders")
			flags.BoolVar(&options.Unattended, "unattended", false, "do not ask for traces (implied by CI and by claude -p)")
			c := synthFlags(flags)
			return func(env *Env, args []string) error {
				if len(args) > 1 {
					return Usagef("give at most one repository; a description of the product goes after --hint, in quotes")
				}
				if len(args) == 1 {
					options.Repo = args[0]
					if !flags.Changed("evals-dir") {
						*c.evalsDir = filepath.Join(args[0], DefaultEvalsDir)
					}
				}
				// Claude Code names its entry point "cli" in the terminal, and "sdk-…" under -p and the SDKs.
				headless := env.Getenv("CI") != "" || strings.HasPrefix(env.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
				options.Unattended = options.Unattended || headless
				next, err := machine.Start(c.caller(env), options)
				return c.finishStep(env, next, err)
			}
		},
	}
}
