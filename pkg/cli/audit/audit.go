// Package audit is the command that looks for gaps in a bundle.
package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
	"evals/pkg/cli/internal/bundledir"
	"evals/pkg/suite/audit"
	"evals/pkg/suite/bundle"
)

// Command returns audit.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "audit",
		Args:    "DIR",
		Summary: "Look for gaps and imbalances among a bundle's failure modes",
		Help:    "Exits 1 if there is an item that no coverage_note excuses, and 2 if the bundle cannot be read.",
		Example: "evals audit .tessary\nevals audit .tessary --partial --json",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			asJSON := cli.JSONFlag(flags)
			partial := flags.Bool("partial", false, "synthesis is under way: only warn, and skip the checks that need every site")
			return func(env *cli.Env, args []string) error { return run(env, args, *partial, *asJSON) }
		},
	}
}

func run(env *cli.Env, args []string, partial, asJSON bool) error {
	dir, err := bundledir.Argument(args, bundle.PipelineDir)
	if err != nil {
		return err
	}
	b, err := bundle.LoadPipeline(dir)
	if err != nil {
		return bundledir.BlameFiles(cli.BadInput, err)
	}
	items := audit.Run(b, partial)
	failed := !partial && slices.ContainsFunc(items, func(item audit.Item) bool { return !item.Excused })

	var out bytes.Buffer
	if !asJSON {
		summarize(&out, items, failed)
	}
	if asJSON || len(items) > 0 {
		if err := writeJSON(&out, items); err != nil {
			return err
		}
	}
	if _, err := out.WriteTo(env.Stdout); err != nil || !failed {
		return err
	}
	return cli.Exit(cli.FoundProblem)
}

func summarize(out *bytes.Buffer, items []audit.Item, failed bool) {
	if len(items) == 0 {
		out.WriteString("Step 4.7: audit passed -- no items.\n")
		return
	}
	noun := "warning(s)"
	if failed {
		noun = "item(s)"
	}
	fmt.Fprintf(out, "Step 4.7: audit -- %d %s:\n", len(items), noun)
	for _, item := range items {
		out.WriteString("  - " + item.Kind)
		for _, field := range item.Fields() {
			fmt.Fprintf(out, " %s=%s", field.Key, literal(field.Value))
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}

// literal spells a value as the summary's format has it: 'text', ['a', 'b'], None, True.
func literal(value any) string {
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[value]
	case string:
		quoted := strconv.Quote(value)
		return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(quoted[1:len(quoted)-1]) + "'"
	case []string:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// writeJSON escapes all that is not ASCII, so that the output survives any console's encoding.
func writeJSON(out *bytes.Buffer, items []audit.Item) error {
	data, err := json.MarshalIndent(map[string]any{"items": append([]audit.Item{}, items...)}, "", "  ")
	for _, unit := range utf16.Encode(bytes.Runes(data)) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	out.WriteByte('\n')
	return err
}
