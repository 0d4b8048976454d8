package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dedup"
)

func Dedup() *Command {
	return &Command{
		Name:    "dedup",
		Args:    "DIR",
		Summary: "Merge the failure modes that a site or chain has twice",
		Help: "Equal names merge, and so do entries of one layer whose names and descriptions differ only in\n" +
			"inflection, filler words and punctuation. Each merge is named on stderr.",
		Example:     "evals dedup .tessary",
		KeepsBundle: true,
		Setup:       func(*pflag.FlagSet) Runner { return runDedup },
	}
}

func runDedup(env *Env, args []string) error {
	dir, err := bundleArgument(args, bundle.FailuresDir)
	if err != nil {
		return err
	}
	var result *dedup.Result
	err = bundle.Update(dir, func(tx *bundle.Tx) error {
		b, err := tx.LoadFailureModes()
		if err != nil {
			return err
		}
		if len(b.Lists) == 0 {
			return Fail(BadInput, fmt.Errorf("%s holds no shards", tx.Path(bundle.FailuresDir)))
		}
		result, err = dedup.Run(tx, b)
		return err
	})
	if err != nil {
		return blameFiles(FoundProblem, err)
	}
	return printDedup(env, result)
}

func printDedup(env *Env, result *dedup.Result) error {
	exact := 0
	for _, merge := range result.Merges {
		if merge.Exact {
			exact++
			fmt.Fprintf(env.Stderr, "merged: a second %q\n", merge.Kept.ID)
		} else {
			fmt.Fprintf(env.Stderr, "merged: a look-alike, %q, into %q\n", merge.Absorbed.Name, merge.Kept.ID)
		}
	}
	for _, group := range result.Conflicts {
		fmt.Fprintf(env.Stderr, "WARN: %q and %q have one name but a grader each, so both stay; rename one\n", group[0].ID, group[1].ID)
	}
	for _, owner := range slices.Sorted(maps.Keys(result.Thinned)) {
		for _, shortfall := range result.Thinned[owner] {
			fmt.Fprintf(env.Stderr, "WARN: %q now has %v; add more, or give the reason in a coverage_note\n", owner, shortfall)
		}
	}
	for _, failure := range result.Unowned {
		fmt.Fprintf(env.Stderr, "WARN: %q in %s names no site or chain, and was left as it is\n", failure.ID, failure.File)
	}
	_, err := fmt.Fprintf(env.Stdout,
		"Step 4.6: dedup -- %d raw failures -> %d canonical (%d exact-merged, %d semantic-merged, 0 conflict-suffixed); packs contributing: [%s]\n",
		result.Before, result.After, exact, len(result.Merges)-exact, cmp.Or(strings.Join(result.Packs, ", "), "(none)"))
	return err
}
