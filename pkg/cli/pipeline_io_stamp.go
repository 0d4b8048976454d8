package cli

import (
	"os"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/suite/bundle"
)

func stampCommand() *Command {
	return &Command{
		Name: "stamp-meta", Args: "GRADER.yaml", Summary: "Record in a grader's _meta who wrote it, when, and from what",
		Help:    "The other keys of _meta stay, and so does the lock. The bundle is the one that holds the file.",
		Example: "evals pipeline_io stamp-meta .tessary/graders/reply/too_long.yaml --author default --synth-inputs-digest 5d41402abc4b2a76",
		Setup: func(flags *pflag.FlagSet) Runner {
			var s bundle.Stamp
			flags.StringVar(&s.Author, "author", "", "the author's `name` (required)")
			flags.StringVar(&s.InputsDigest, "synth-inputs-digest", "", "the `digest` of what the author was given (required)")
			flags.IntVar(&s.ContractVersion, "author-contract-version", bundle.AuthorContractVersion, "the `version` of the authoring contract")
			flags.StringVar(&s.Grounding, "grounding", "", "observed, if real traces informed the grader, or none")
			return inBundle(1, 1, func(_ *Env, _ string, args []string) error {
				switch {
				case strings.TrimSpace(s.Author) == "" || strings.TrimSpace(s.InputsDigest) == "":
					return Usagef("--author and --synth-inputs-digest are required")
				case s.Grounding != "" && s.Grounding != "observed" && s.Grounding != "none":
					return Usagef("--grounding must be observed or none, not %q", s.Grounding)
				}
				if _, err := os.Stat(args[0]); err != nil {
					return Fail(FoundProblem, err)
				}
				return blameFiles(FoundProblem, s.Apply(args[0]))
			})(flags)
		},
	}
}
