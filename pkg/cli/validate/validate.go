// Package validate is the command that checks one grader or a whole bundle.
package validate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/cli"
	"evals/pkg/cli/internal/bundledir"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/validate"
)

type options struct {
	bundle, pipeline, pack, labels string
	partial                        bool
}

// Command returns validate.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "validate",
		Args:    "[GRADER.yaml]",
		Summary: "Check a bundle, or one grader",
		Help: "Every problem is listed on stderr, as file:line:col: message [rule]. Exits 1 if there is an error.\n" +
			"With any flag for a bundle, --bundle defaults to " + cli.DefaultEvalsDir + ". At a terminal, validate alone means --partial.",
		Example: "evals validate --partial\nevals validate --bundle .tessary\nevals validate .tessary/graders/reply/too_long.yaml --pipeline .tessary",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			var o options
			flags.StringVar(&o.bundle, "bundle", "", "check the bundle in this `directory`")
			flags.StringVar(&o.pipeline, "pipeline", "", "look up the grader's ids at this `path`: a bundle, or a file that holds a whole pipeline")
			flags.BoolVar(&o.partial, "partial", false, "accept deferred failure modes, and only warn about coverage")
			flags.StringVar(&o.pack, "pack", "", "also show what the pack with this `id` covers")
			flags.StringVar(&o.labels, "calibration-set", "", "also tally the labels in this CSV `file`")
			return func(env *cli.Env, args []string) error {
				if len(args) == 0 && o.pipeline == "" {
					o.assumeBundle(env.Terminal)
				}
				switch {
				case o.bundle != "" && (len(args) > 0 || o.pipeline != ""):
					return cli.Usagef("--bundle takes neither a grader file nor --pipeline")
				case o.bundle != "":
					return runBundle(env, &o)
				case o.pack != "":
					return cli.Usagef("--pack needs --bundle")
				case len(args) != 1:
					return cli.Usagef("expected one grader file; to check the bundle, run: evals validate --partial")
				}
				return runFile(env, args[0], o.pipeline)
			}
		},
	}
}

// assumeBundle fills in a command line that names no grader. In a script, one that says nothing at all
// stays an error: it is what "validate $FILE" becomes when the variable is empty.
func (o *options) assumeBundle(terminal bool) {
	if *o == (options{}) {
		o.partial = terminal
	}
	if *o != (options{}) {
		o.bundle = cmp.Or(o.bundle, cli.DefaultEvalsDir)
	}
}

func runFile(env *cli.Env, typed, pipeline string) error {
	file, err := bundledir.Resolve(typed)
	if err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	if isDir(file) {
		return cli.Usagef("%s is a directory; to check a bundle, run: evals validate --bundle %[1]s --partial", typed)
	}
	grader := bundle.NewGrader(yamldoc.ReadFile(file))
	findings := validate.Grader(grader, file)
	if pipeline != "" {
		b, err := loadPipeline(pipeline)
		if problems, unreadable := errors.AsType[finding.List](err); unreadable {
			findings = append(findings, problems...)
		} else if err != nil {
			return err
		}
		findings = append(findings, validate.References(grader, file, b)...)
	}
	if len(findings) > 0 {
		findings.Sort()
		fmt.Fprintln(env.Stderr, findings)
		return cli.Exit(cli.FoundProblem)
	}
	_, err = fmt.Fprintf(env.Stdout, "%s: OK\n", file)
	return err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func loadPipeline(typed string) (*bundle.Bundle, error) {
	if !isDir(typed) {
		doc, err := yamldoc.ReadFile(typed)
		if errors.Is(err, yamldoc.ErrNotMapping) {
			return nil, cli.Fail(cli.FoundProblem, err)
		} else if err != nil {
			return nil, cli.Fail(cli.BadInput, err)
		}
		return bundle.FromView(doc.Root), nil
	}
	dir, err := bundledir.Holding(typed, bundle.PipelineDir)
	if err != nil {
		return nil, err
	}
	return bundle.LoadPipeline(dir)
}

// RequireGraders refuses a bundle without graders, unless it is meant to be partial.
func RequireGraders(dir string, partial bool) error {
	if partial {
		return nil
	}
	_, err := bundledir.Holding(dir, bundle.GradersDir)
	return err
}

func runBundle(env *cli.Env, o *options) error {
	dir, err := bundledir.Holding(o.bundle, bundle.PipelineDir)
	if err != nil {
		return err
	}
	if err := RequireGraders(dir, o.partial); err != nil {
		return err
	}
	reader, err := bundle.Open(dir)
	if err != nil {
		return err
	}
	defer reader.Close()
	b, _ := reader.LoadWithLock() // the files that it could not read are among the findings
	var reports string
	if o.labels != "" {
		reports += labelReport(b, o.labels)
	}
	if o.pack != "" {
		reports += packReport(b, o.pack)
	}
	if ShowBundle(env, b, validate.Bundle(reader, b, o.partial), o.partial, reports) {
		return nil
	}
	if _, err := reader.Doc(bundle.LockFile); err != nil && !errors.Is(err, yamldoc.ErrNotMapping) {
		return cli.Exit(cli.BadInput)
	}
	return cli.Exit(cli.FoundProblem)
}

// ShowBundle prints the outcome of validating a bundle, with any reports, and says whether the bundle is valid.
func ShowBundle(env *cli.Env, b *bundle.Bundle, findings finding.List, partial bool, reports string) bool {
	readable, shortfalls := 0, 0
	for _, grader := range b.Graders {
		if grader.LoadError == nil {
			readable++
		}
	}
	fmt.Fprintf(env.Stdout, "bundle: %d grader file(s) under %s\n%s", readable, filepath.Join(b.Dir, bundle.GradersDir), reports)
	var warnings bytes.Buffer
	for _, found := range findings {
		if found.Warning {
			fmt.Fprintf(&warnings, "warn: %v\n", found)
			if found.Rule == validate.CoverageRule {
				shortfalls++
			}
		}
	}
	fmt.Fprint(env.Stderr, &warnings)
	problems := validate.Errors(findings)
	switch {
	case len(problems) > 0:
		fmt.Fprintf(env.Stderr, "%v\nbundle: %d error(s)\n", problems, len(problems))
	case partial:
		fmt.Fprintf(env.Stdout, "bundle: OK (partial; %d coverage warning(s))\n", shortfalls)
	default:
		fmt.Fprintln(env.Stdout, "bundle: OK")
	}
	return len(problems) == 0
}
