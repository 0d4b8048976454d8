package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/grade/format"
	"evals/pkg/grade/results"
	"evals/pkg/grade/run"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

// outputFlags name the files that a run writes for its user.
type outputFlags struct{ baseline, junit, markdown string }

func (o *outputFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&o.baseline, "save-baseline", "", "write this run's verdicts, without any row's text, to this `file`")
	flags.StringVar(&o.junit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&o.markdown, "markdown", "", "write a summary for a pull request to this `file`")
}

// bundleParts are the names that mean something at the top of a bundle, whether or not they exist yet.
var bundleParts = []string{
	bundle.PipelineDir, bundle.GradersDir, bundle.DatasetsDir, bundle.PacksDir, bundle.LedgersDir, bundle.CacheDir, bundle.DraftsDir,
	bundle.RecordingsDir, bundle.RunsDir, bundle.LockFile, bundle.ReportFile, bundle.PageFile, cases.Dir, results.CalibrationFile, results.LabelsFile,
}

// check lets each flag replace nothing but what it wrote before, so that no slip costs an input or a file of the suite.
func (o *outputFlags) check(env *Env, bundleDir string) error {
	takenBy := map[string]string{}
	for _, output := range []struct {
		flag, file string
		wrote      func(file string) bool
	}{
		{"--save-baseline", o.baseline, results.IsBaselineFile},
		{"--junit", o.junit, opensWith(format.JUnitOpening)},
		{"--markdown", o.markdown, func(file string) bool { return isStepSummary(env, file) || opensWith(format.MarkdownOpening)(file) }},
	} {
		info, err := os.Stat(output.file)
		if output.file == "" || err == nil && !info.Mode().IsRegular() && !info.IsDir() { // a pipe or a terminal holds nothing
			continue
		}
		place := resolved(output.file)
		inBundle, _ := filepath.Rel(resolved(bundleDir), place) // there is none from another drive
		part, _, _ := strings.Cut(filepath.ToSlash(inBundle), "/")
		switch {
		case slices.Contains(bundleParts, strings.ToLower(part)):
			return fmt.Errorf("%s would write to %s, which is the bundle's own; name another file", output.flag, filepath.Join(bundleDir, part))
		case takenBy[place] != "":
			return fmt.Errorf("%s and %s both name %s", takenBy[place], output.flag, output.file)
		case err == nil && info.IsDir():
			return fmt.Errorf("%s takes a file, and %s is a folder", output.flag, output.file)
		case err == nil && info.Size() > 0 && !output.wrote(output.file):
			return fmt.Errorf("%s would overwrite %s, which it did not write; name another file", output.flag, output.file)
		}
		takenBy[place] = output.flag
	}
	return nil
}

// resolved is the absolute path without links, of a file that need not exist.
func resolved(file string) string {
	file, _ = filepath.Abs(file) // with no working directory, the write fails too
	if target, err := filepath.EvalSymlinks(file); err == nil || filepath.Dir(file) == file {
		return cmp.Or(target, file)
	}
	return filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
}

func opensWith(opening string) func(file string) bool {
	return func(file string) bool {
		in, err := os.Open(file)
		if err != nil {
			return false
		}
		defer in.Close()
		head, err := io.ReadAll(io.LimitReader(in, int64(len(opening))))
		return err == nil && string(head) == opening
	}
}

// isStepSummary knows the file to which all the commands of a GitHub Actions step add.
func isStepSummary(env *Env, file string) bool { return file == env.Getenv("GITHUB_STEP_SUMMARY") }

// write stores the files. comparedWith is the value of --baseline.
func (o *outputFlags) write(env *Env, result *run.Result, comparedWith string) (err error) {
	if o.junit != "" {
		err = writeFile(env, o.junit, format.JUnit(result.Run))
	}
	if o.markdown != "" {
		err = errors.Join(err, writeFile(env, o.markdown, format.Markdown(result.Run)))
	}
	if o.baseline != "" {
		err = errors.Join(err, o.saveBaseline(env, result, comparedWith))
	}
	return err
}

func (o *outputFlags) saveBaseline(env *Env, result *run.Result, comparedWith string) error {
	if why := result.Run.UnfitForBaseline(); why != "" {
		return errors.New("no baseline was saved, because " + why)
	}
	if result.Run.Gate.Status != run.Passed && comparedWith != "" && resolved(comparedWith) == resolved(o.baseline) {
		return errors.New("the baseline was kept, because the gate did not pass against it; to accept this run, leave out --baseline")
	}
	if gaps := format.BaselineGaps(result.Run); gaps != "" {
		fmt.Fprintln(env.Stderr, "warning: the baseline lacks verdicts of", gaps)
	}
	data, err := result.Baseline.Encode()
	if err != nil {
		return err
	}
	return writeFile(env, o.baseline, string(data))
}

func writeFile(env *Env, file, text string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	mode := os.O_TRUNC
	if isStepSummary(env, file) {
		mode = os.O_APPEND
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = out.WriteString(text)
	return errors.Join(err, out.Close())
}
