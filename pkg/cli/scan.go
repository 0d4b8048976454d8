package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

func scanCommand() *Command {
	return &Command{
		Name: "scan", Args: "[DIR]", Summary: "List the places where a repository calls a model",
		Help: "Reads source only: it needs no model and no key, and writes nothing. It uses the idioms in the bundle, if there is one.\n" +
			"--json adds each site's prompt, schema, wrappers and span names.",
		Example: "evals scan\nevals scan services/support --json",
		Setup: func(flags *pflag.FlagSet) Runner {
			bundleDir, asJSON := EvalsDirFlag(flags), JSONFlag(flags)
			return func(env *Env, args []string) error {
				dir, err := repositoryArgument(args)
				if err != nil {
					return err
				}
				if !flags.Changed("evals-dir") {
					*bundleDir = filepath.Join(dir, DefaultEvalsDir)
				}
				idioms, err := bundle.IdiomsIn(*bundleDir)
				if err != nil {
					return Fail(BadInput, err)
				}
				result, err := scan.List(dir, idioms)
				if err != nil {
					return Fail(BadInput, err)
				}
				if *asJSON {
					return env.PrintJSON(result)
				}
				return printScan(env.Stdout, result)
			}
		},
	}
}

// repositoryArgument reads the optional DIR argument.
func repositoryArgument(args []string) (string, error) {
	switch len(args) {
	case 0:
		return ".", nil
	case 1:
		return args[0], nil
	}
	return "", Usagef("expected one directory, but got %d arguments", len(args))
}

func printScan(out io.Writer, result *scan.Result) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, site := range result.CallSites {
		what := site.Call
		if len(site.Via) > 0 {
			what += " (wrapper)"
		}
		fmt.Fprintf(table, "%s:%d\t%s\t%s\t%s\t%s\n", words.Line(site.File), site.Line, words.Line(cmp.Or(site.Function, "-")), site.Invocation,
			words.Line(cmp.Or(site.Model, site.Provider)), words.Line(what))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s in %s.\n", words.Count(len(result.CallSites), "call site"), words.Count(result.Files, "file"))
	printScanGaps(out, result)
	return nil
}

// printScanGaps says what a scan did not look at.
func printScanGaps(out io.Writer, result *scan.Result) {
	for _, gap := range []struct {
		heading string
		counts  map[string]int
	}{{"Files left out", result.LeftOut}, {"Files in languages that the scanner cannot read", result.Unread}} {
		if parts := counted(gap.counts); len(parts) > 0 {
			fmt.Fprintf(out, "%s: %s.\n", gap.heading, strings.Join(parts, ", "))
		}
	}
	if unused := lists.Map(result.UnusedIdioms, bundle.Idiom.Name); len(unused) > 0 {
		fmt.Fprintf(out, "Idioms in %s that match no call: %s.\n", bundle.IdiomsDir, words.FirstOf(unused, len(unused)))
	}
}

// counted gives "3 judge" for each kind, in alphabetical order.
func counted(counts map[string]int) []string {
	return lists.Map(slices.Sorted(maps.Keys(counts)), func(kind string) string { return fmt.Sprintf("%d %s", counts[kind], kind) })
}
