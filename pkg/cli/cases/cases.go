// Package cases is the command that lists a bundle's cases and adds to them.
package cases

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/cli"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

// Command returns "evals cases".
func Command() *cli.Command {
	return &cli.Command{
		Name: "cases", Summary: "List the inputs that run --target feeds to the product, or add one",
		Example: "evals cases list\nevals cases promote ticket-17",
		Sub:     []*cli.Command{listCommand(), promoteCommand()},
	}
}

type listing struct {
	Owners   []owner      `json:"owners"`
	Warnings finding.List `json:"warnings,omitempty"`
}

type owner struct {
	ID    string  `json:"id"`
	Cases []entry `json:"cases"`
	// Unprovoked names the graded failure modes that have no case.
	Unprovoked []string `json:"unprovoked,omitempty"`
}

type entry struct {
	ID       string `json:"id"`
	Provokes string `json:"provokes"`
	Author   string `json:"author"`
}

func listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Summary: "Check the files of cases, and show what they cover",
		Example: "evals cases list",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			asJSON, dir := cli.JSONFlag(flags), cli.EvalsDirFlag(flags)
			return func(env *cli.Env, args []string) error {
				if len(args) > 0 {
					return cli.Usagef("list takes no arguments")
				}
				found, err := list(*dir)
				switch {
				case err != nil:
					return cli.Fail(cli.BadInput, err)
				case *asJSON:
					return env.PrintJSON(found)
				}
				_, err = fmt.Fprint(env.Stdout, found.text())
				return err
			}
		},
	}
}

func list(dir string) (*listing, error) {
	b, err := bundle.Load(dir)
	if err != nil {
		return nil, err
	}
	set, err := cases.Open(b)
	if err != nil {
		return nil, err
	}
	ids := cases.Owners(b)
	for _, site := range b.Sites {
		if !site.Analysed() && len(set.Of(site.ID)) > 0 {
			ids = append(ids, site.ID)
		}
	}
	found := &listing{Owners: []owner{}, Warnings: set.Warnings}
	for _, id := range ids {
		own := set.Of(id)
		o := owner{ID: id, Cases: []entry{}, Unprovoked: cases.Unprovoked(b, id, own)}
		for _, c := range own {
			o.Cases = append(o.Cases, entry{c.ID(), c.Provokes, c.Author()})
		}
		found.Owners = append(found.Owners, o)
	}
	return found, nil
}

func (l *listing) text() string {
	var out strings.Builder
	for _, o := range l.Owners {
		line := o.ID + ": " + words.Count(len(o.Cases), "case")
		if len(o.Unprovoked) > 0 {
			line += "; none for " + strings.Join(o.Unprovoked, ", ")
		}
		fmt.Fprintln(&out, words.Line(line))
		for _, c := range o.Cases {
			fmt.Fprintln(&out, " ", words.Line(fmt.Sprintf("%s: %s (%s)", c.ID, c.Provokes, c.Author)))
		}
	}
	if len(l.Owners) == 0 {
		out.WriteString("No site has been analysed yet. /evals:synthesize-graders does that, and /evals:write-cases then writes cases.\n")
	}
	for _, warning := range l.Warnings {
		fmt.Fprintln(&out, "warning:", words.Line(warning.Error()))
	}
	return out.String()
}
