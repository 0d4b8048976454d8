package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

func casesCommand() *Command {
	return &Command{
		Name: "cases", Summary: "List the inputs that run --target feeds to the product, or add one",
		Example: "evals cases list\nevals cases promote ticket-17",
		Sub:     []*Command{casesListCommand(), casesPromoteCommand()},
	}
}

type caseListing struct {
	Owners   []caseOwner  `json:"owners"`
	Warnings finding.List `json:"warnings,omitempty"`
}

type caseOwner struct {
	ID    string      `json:"id"`
	Cases []caseEntry `json:"cases"`
	// Unprovoked names the graded failure modes that have no case.
	Unprovoked []string `json:"unprovoked,omitempty"`
}

type caseEntry struct {
	ID       string `json:"id"`
	Provokes string `json:"provokes"`
	Author   string `json:"author"`
}

func casesListCommand() *Command {
	return &Command{
		Name: "list", Summary: "Check the files of cases, and show what they cover",
		Example: "evals cases list",
		Setup: func(flags *pflag.FlagSet) Runner {
			asJSON, dir := JSONFlag(flags), EvalsDirFlag(flags)
			return func(env *Env, args []string) error {
				if len(args) > 0 {
					return Usagef("list takes no arguments")
				}
				found, err := listCases(*dir)
				if err != nil {
					return Fail(BadInput, err)
				}
				return env.print(*asJSON, found, found.text())
			}
		},
	}
}

func listCases(dir string) (*caseListing, error) {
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
	found := &caseListing{Owners: []caseOwner{}, Warnings: set.Warnings}
	for _, id := range ids {
		own := set.Of(id)
		o := caseOwner{ID: id, Cases: []caseEntry{}, Unprovoked: cases.Unprovoked(b, id, own)}
		for _, c := range own {
			o.Cases = append(o.Cases, caseEntry{c.ID(), c.Provokes, c.Author()})
		}
		found.Owners = append(found.Owners, o)
	}
	return found, nil
}

func (l *caseListing) text() string {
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
	if err != nil {
		return err
	}
	added, text := file != "", words.Line("That row is a case already: "+c.ID())
	if added {
		text = words.Line("Added "+c.ID()+" to "+file+".") + "\nIt holds what the model was told, with personal data as placeholders. " +
			"Read it before you commit it, and if your product builds that text from other fields, give it those as input."
	}
	return env.print(*p.asJSON, map[string]any{"id": c.ID(), "provokes": c.Provokes, "added": added}, text+"\n")
}
