package cli

import (
	"errors"
	"fmt"
	"slices"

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
	c, err := p.caseOf(args[0])
	if err != nil {
		return Fail(BadInput, err)
	}
	var file string
	added := false
	err = bundle.Update(*p.dir, func(tx *bundle.Tx) error {
		b, err := tx.Load()
		if err != nil {
			return Fail(BadInput, err)
		}
		if b.Site(c.Owner) == nil && b.Chain(c.Owner) == nil {
			return Fail(BadInput, fmt.Errorf("the row is of %s, which is no longer in the bundle", c.Owner))
		}
		set, err := cases.Load(tx.Reader, b)
		if err != nil {
			return Fail(BadInput, err)
		}
		own := set.Of(c.Owner)
		if i := slices.IndexFunc(own, func(other *cases.Case) bool { return other.Name == c.Name || other.SameInput(c) }); i >= 0 {
			c = own[i]
			return nil
		}
		added = true
		file, err = set.Add(tx, c)
		return err
	})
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

func (p *promoteOptions) caseOf(rowID string) (*cases.Case, error) {
	runs, err := results.List(*p.dir, -1)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(runs) {
		if run.ID == p.run || p.run == "" && run.Cases == nil {
			samples, err := results.LoadSamples(*p.dir, run.ID)
			if err != nil {
				return nil, err
			}
			return results.Promote(run, samples, rowID, p.grader)
		}
	}
	if p.run != "" {
		return nil, fmt.Errorf("%s has no stored run %q", *p.dir, p.run)
	}
	return nil, errors.New("no run of rows or traces is stored; grade some with evals run first")
}
