package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/synth/machine"
)

func briefCommand() *Command {
	return &Command{
		Name: "brief", Args: "TASK",
		Summary: "Print an agent's whole instruction and context for an open task",
		Example: "evals brief site:draft_reply",
		Setup: func(flags *pflag.FlagSet) Runner {
			page := flags.Int("page", 1, "the page to print, of a brief too long for one")
			c := synthFlags(flags)
			return func(env *Env, args []string) error {
				if len(args) != 1 {
					return Usagef("give one task, as `evals step` named it")
				}
				brief, err := machine.Brief(c.caller(env), args[0], *page)
				return c.finish(env, brief, err, func() string { return brief.Text })
			}
		},
	}
}

func submitCommand() *Command {
	return &Command{
		Name: "submit", Args: "TASK FILE",
		Summary: "Check an agent's draft and store it, or list everything that is wrong with it",
		Example: "evals submit site:draft_reply .tessary/drafts/site-draft_reply.yaml",
		Setup: func(flags *pflag.FlagSet) Runner {
			c := synthFlags(flags)
			return func(env *Env, args []string) error {
				if len(args) != 2 {
					return Usagef("give the task and its draft")
				}
				receipt, err := machine.Submit(c.caller(env), args[0], args[1])
				if err := c.finish(env, receipt, err, func() string { return receiptText(receipt) }); err != nil || receipt.Accepted {
					return err
				}
				return Exit(FoundProblem)
			}
		},
	}
}

func receiptText(r *machine.Receipt) string {
	lines := r.Notes
	switch {
	case !r.Accepted:
		lines = append(lines, r.Problems.Error(), fmt.Sprintf("%s: %d to fix. Correct the draft and submit it again.", r.Task, len(r.Problems)))
	case len(r.Next) > 0:
		lines = append(lines, r.Task+" is stored. Go on with each of these in turn:")
		for _, command := range r.Next {
			lines = append(lines, "    "+command)
		}
	default:
		lines = append(lines, r.Task+" is stored, and nothing is left of it.")
	}
	return strings.Join(lines, "\n") + "\n"
}
