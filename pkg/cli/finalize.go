package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/page/finalize"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/validate"
)

type finalizeOptions struct {
	finalize.Options
	runtimeFile           string
	skipValidate, partial bool
}

func Finalize() *Command {
	return &Command{
		Name:        "finalize",
		Args:        "DIR",
		Summary:     "Refresh a bundle's meta.yaml, report.md and lock, then validate it",
		Help:        "What no flag sets is kept. Exits 1 if validation fails; the files are written all the same.",
		Example:     "evals finalize .tessary\nevals finalize .tessary --partial --product-hint 'Support desk'",
		KeepsBundle: true,
		Setup: func(flags *pflag.FlagSet) Runner {
			var o finalizeOptions
			flags.StringVar(&o.Version, "version", "", "the schema `version` to record")
			flags.StringVar(&o.ProductHint, "product-hint", "", "a `description` of the product")
			flags.StringVar(&o.runtimeFile, "runtime-yaml", "", "a `file` whose mapping replaces the runtime settings")
			flags.StringVar(&o.InputsDigest, "inputs-digest", "", "the `digest` of the inputs, to record in the lock")
			flags.BoolVar(&o.SkipMeta, "skip-meta", false, "leave meta.yaml alone")
			flags.BoolVar(&o.SkipReport, "skip-report", false, "leave report.md alone")
			flags.BoolVar(&o.skipValidate, "skip-validate", false, "do not validate")
			flags.BoolVar(&o.partial, "partial", false, "validate with --partial")
			return func(env *Env, args []string) error { return runFinalize(env, args, &o) }
		},
	}
}

func runFinalize(env *Env, args []string, o *finalizeOptions) error {
	dir, err := bundleArgument(args, bundle.PipelineDir)
	if err != nil {
		return err
	}
	if o.runtimeFile != "" {
		doc, err := yamldoc.ReadFile(o.runtimeFile)
		if err != nil {
			return Fail(BadInput, fmt.Errorf("--runtime-yaml: %w", err))
		}
		o.Runtime = doc.Root
	}
	var b *bundle.Bundle
	var findings finding.List
	err = bundle.Update(dir, func(tx *bundle.Tx) (err error) {
		if b, err = finalize.Write(tx, o.Options); err != nil || o.skipValidate {
			return err
		}
		// Validating here saves reading the bundle again, and no other writer can come between.
		if err := tx.SaveLock(); err != nil {
			return err
		}
		findings = validate.Bundle(tx.Reader, b, o.partial)
		return nil
	})
	if err != nil {
		return blameFiles(BadInput, err)
	}
	valid := true
	if !o.skipValidate {
		if err := requireGraders(dir, o.partial); err != nil {
			fmt.Fprintf(env.Stderr, "validate: %v\n", err)
			valid = false
		} else {
			valid = printValidation(env, b, findings, o.partial, "")
		}
	}
	counts := finalize.Count(b)
	fmt.Fprintf(env.Stdout, ".tessary/ written: %d call sites | %d chains | %d failures | %d graders (%d failed validation, %d low-confidence) | %d taxonomy nodes | %d packs\n",
		len(b.Sites), len(b.Chains), len(b.FailureModes), len(b.Graders), counts.Invalid, counts.LowConfidence, len(b.Taxonomy), len(b.Packs))
	if counts.Invalid > 0 {
		fmt.Fprintf(env.Stdout, "WARN: %d grader(s) carry a _validation_error and will not run; fix each, then remove that key\n", counts.Invalid)
	}
	if !valid {
		return Exit(FoundProblem)
	}
	return nil
}
