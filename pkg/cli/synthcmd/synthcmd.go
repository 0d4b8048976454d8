// Package synthcmd holds the commands by which the skill and its agents run a synthesis.
package synthcmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
	"evals/pkg/synth/conversation"
	"evals/pkg/synth/machine"
)

// common is the flags that all these commands take.
type common struct {
	evalsDir *string
	asJSON   *bool
}

func commonFlags(flags *pflag.FlagSet) common {
	return common{cli.EvalsDirFlag(flags), cli.JSONFlag(flags)}
}

func (c common) caller(env *cli.Env) machine.Caller {
	return machine.Caller{EvalsDir: *c.evalsDir, Session: env.Getenv(conversation.SessionVariable), Now: env.Now()}
}

// finish prints a result in the form that was asked for, or turns err into an exit code.
func (c common) finish(env *cli.Env, result any, err error, text func() string) error {
	switch {
	case machine.IsInputError(err):
		return cli.Fail(cli.BadInput, err)
	case err != nil:
		return err
	case *c.asJSON:
		return env.PrintJSON(result)
	}
	_, err = io.WriteString(env.Stdout, text())
	return err
}

func (c common) finishStep(env *cli.Env, next *machine.Next, err error) error {
	return c.finish(env, next, err, func() string {
		var out strings.Builder
		if len(next.Show) > 0 {
			fmt.Fprintf(&out, "--- show the user ---\n%s\n--- end ---\n\n", strings.TrimLeft(strings.Join(next.Show, "\n"), "\n"))
		}
		fmt.Fprintf(&out, "%s: %s\n", strings.ToUpper(string(next.Action)), next.Instruction)
		for _, task := range next.Tasks {
			fmt.Fprintf(&out, "- description: %s\n  prompt: %s\n", task.Description, task.Prompt)
		}
		if next.Then != "" {
			when := "Then"
			if next.Action == machine.Stop {
				when = "After their reply"
			}
			fmt.Fprintf(&out, "%s: %s\n", when, next.Then)
		}
		return out.String()
	})
}
