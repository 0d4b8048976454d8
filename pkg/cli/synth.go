package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/synth/host"
	"evals/pkg/synth/machine"
)

// synthOptions is the flags that all these commands take.
type synthOptions struct {
	evalsDir *string
	asJSON   *bool
}

func synthFlags(flags *pflag.FlagSet) synthOptions {
	return synthOptions{EvalsDirFlag(flags), JSONFlag(flags)}
}

func (c synthOptions) caller(env *Env) machine.Caller {
	return machine.Caller{EvalsDir: *c.evalsDir, Session: env.Getenv(host.SessionVariable), Now: env.Now()}
}

// finish prints a result in the form that was asked for, or turns err into an exit code.
func (c synthOptions) finish(env *Env, result any, err error, text func() string) error {
	switch {
	case machine.IsInputError(err):
		return Fail(BadInput, err)
	case err != nil:
		return err
	case *c.asJSON:
		return env.PrintJSON(result)
	}
	_, err = io.WriteString(env.Stdout, text())
	return err
}

func (c synthOptions) finishStep(env *Env, next *machine.Next, err error) error {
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
