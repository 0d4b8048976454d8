package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/synth/machine"
)

func stepCommand() *Command {
	return &Command{
		Name:    "step",
		Summary: "Do the work that code can do, and print the one thing that the skill does next",
		Help:    "It is safe at any time, any number of times, also while agents run.",
		Example: "evals step\nevals step --answer 'drop 2; y'",
		Setup: func(flags *pflag.FlagSet) Runner {
			var options machine.StepOptions
			flags.StringVar(&options.Answer, "answer", "", "what the user's reply means, if step asked for that; it cannot stand in for a reply")
			flags.BoolVar(&options.Reclaim, "reclaim", false, "no agent is running: hand out their tasks again")
			c := synthFlags(flags)
			return func(env *Env, args []string) error {
				if len(args) > 0 {
					return Usagef("step takes no arguments")
				}
				next, err := machine.Step(c.caller(env), options)
				return c.finishStep(env, next, err)
			}
		},
	}
}

func replyCommand() *Command {
	return &Command{
		Name: "reply", Args: "ANSWER",
		Summary: "Give the user's answer to a stop, where hooks are not running",
		Help:    "In a conversation in which a hook has fired it is refused: there, only a message from the user opens a stop.",
		Example: "evals reply y\nevals reply 'rerank 3 medium; y'",
		Setup: func(flags *pflag.FlagSet) Runner {
			c := synthFlags(flags)
			return func(env *Env, args []string) error {
				if len(args) == 0 {
					return Usagef("give the user's answer")
				}
				next, err := machine.Step(c.caller(env), machine.StepOptions{Answer: strings.Join(args, " "), Vouched: true})
				return c.finishStep(env, next, err)
			}
		},
	}
}
