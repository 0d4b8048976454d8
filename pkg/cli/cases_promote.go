package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

type promoteOptions struct {
	dir         *string
	asJSON      *bool
	run, grader string
}

func casesPromoteCommand() *Command {
	return &Command{
		Name: "promote", Args: "ROW", Summary: "Make a case of a row that failed in a run",
		Help:    "ROW is an id as evals run or evals view shows it. The case holds the user's messages as the model got them, redacted.",
		Example: "evals cases promote ticket-17\nevals cases promote ticket-17 --grader invents_order",
		Setup: func(flags *pflag.FlagSet) Runner {
			p := &promoteOptions{}
			flags.StringVar(&p.run, "run", "", "the `id` of a stored run (default: the latest of rows or traces)")
			flags.StringVar(&p.grader, "grader", "", "the `id` or name of the grader, if several failed the row")
			p.asJSON, p.dir = JSONFlag(flags), EvalsDirFlag(flags)
			return p.promote
		},
	}
}

func (p *promoteOptions) promote(env *Env, args []string) error {
	if len(args) != 1 {
		return Usagef("give the id of one row")
	}
	c, err := results.Promote(*p.dir, p.run, args[0], p.grader)
	if err != nil {
		return Fail(BadInput, err)
	}
	var file string
	err = bundle.Update(*p.dir, func(tx *bundle.Tx) (err error) {
		c, file, err = cases.AddOnce(tx, c)
		return Fail(BadInput, err)
	})
	added := file != ""
	switch {
	case err != nil:
		return err
	case *p.asJSON:
		return env.PrintJSON(map[string]any{"id": c.ID(), "provokes": c.Provokes, "added": added})
	case !added:
		_, err = fmt.Fprintln(env.Stdout, words.Line("That row is a case already: "+c.ID()))
	default:
		_, err = fmt.Fprintf(env.Stdout, "%s\nIt holds what the model was told, with personal data as placeholders. Read it before you commit it, and "+
			"if your product builds that text from other fields, give it those as input.\n", words.Line("Added "+c.ID()+" to "+file+"."))
	}
	return err
}
