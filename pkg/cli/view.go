package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"evals/pkg/grade/results"
	"evals/pkg/page/finalize"
	"evals/pkg/page/webpage"
	"evals/pkg/source/drift"
	"evals/pkg/suite/bundle"
)

type viewOptions struct {
	dir                  *string
	json                 *bool
	suite, label, noOpen bool
}

// openedPage is the command's result.
type openedPage struct {
	Page   string `json:"page"`
	Path   string `json:"path,omitempty"`
	URL    string `json:"url,omitempty"`
	Labels string `json:"labels,omitempty"`
}

func viewCommand() *Command {
	return &Command{
		Name:    "view",
		Summary: "Open the latest results, or the suite's page if nothing has been graded",
		Help: "The page is written afresh first. With --label it is served to this machine alone, until Ctrl-C,\n" +
			"and each label is saved in the bundle's " + results.LabelsFile + " as you give it.",
		Example: "evals view\nevals view --suite\nevals view --label",
		Setup: func(flags *pflag.FlagSet) Runner {
			o := viewOptions{dir: EvalsDirFlag(flags), json: JSONFlag(flags)}
			flags.BoolVar(&o.suite, "suite", false, "open the suite's page, even if there are results")
			flags.BoolVar(&o.label, "label", false, "label the latest run's rows")
			flags.BoolVar(&o.noOpen, "no-open", false, "say where the page is, and start no browser")
			return func(env *Env, args []string) error {
				switch {
				case len(args) > 0:
					return Usagef("unexpected argument %q; name a bundle with --evals-dir", args[0])
				case o.suite && o.label:
					return Usagef("rows are labelled on the results page; leave out --suite or --label")
				}
				return runView(env, &o)
			}
		},
	}
}

func runView(env *Env, o *viewOptions) error {
	b, file, err := refreshSuitePage(*o.dir)
	if err != nil {
		return err
	}
	page := "suite"
	if !o.suite {
		switch err := webpage.WriteResults(*o.dir, b); {
		case err == nil:
			page, file = "results", webpage.ResultsFile
		case !errors.Is(err, webpage.ErrNoRuns):
			return err
		case o.label:
			return Fail(BadInput, err)
		}
	}
	if o.label {
		return serveLabels(env, o)
	}
	path, err := filepath.Abs(filepath.Join(*o.dir, file))
	if err != nil {
		return err
	}
	return announcePage(env, o, openedPage{Page: page, Path: path}, fmt.Sprintf("The %s page is %s", page, path))
}

// refreshSuitePage rewrites the page, because the one in a checkout could hold anyone's script.
func refreshSuitePage(dir string) (b *bundle.Bundle, file string, err error) {
	if _, err := os.Stat(filepath.Join(dir, bundle.PipelineDir)); err != nil {
		return nil, "", Fail(BadInput, fmt.Errorf("no suite in %s; make one with 'evals init', or name another with --evals-dir", dir))
	}
	lastDrift, err := drift.LastReport(dir)
	if err != nil {
		return nil, "", err
	}
	err = bundle.Update(dir, func(tx *bundle.Tx) (err error) {
		if b, err = tx.Load(); err != nil {
			return Fail(BadInput, err)
		}
		if lock, err := tx.Reader.Lock(); err == nil && lock.Split { // git ignores the report, so it may be missing or another branch's
			tx.Write(bundle.ReportFile, finalize.Report(b))
		}
		file, err = webpage.WriteLocal(tx, b, lastDrift)
		return err
	})
	return b, file, err
}

func serveLabels(env *Env, o *viewOptions) error {
	ctx, stop := untilInterrupted()
	defer stop()
	pages, err := webpage.Listen(*o.dir)
	if err != nil {
		return err
	}
	result := openedPage{Page: "label", URL: pages.URL(), Labels: filepath.Join(*o.dir, results.LabelsFile)}
	message := fmt.Sprintf("Label rows at %s\nLabels are saved in %s as you go. Press Ctrl-C when you are done.", result.URL, result.Labels)
	if err := announcePage(env, o, result, message); err != nil {
		return err
	}
	return pages.Serve(ctx)
}

// announcePage says where the page is, and opens it.
func announcePage(env *Env, o *viewOptions, result openedPage, message string) error {
	err := env.print(*o.json, result, message+"\n")
	if err == nil && !o.noOpen {
		openBrowser(env, cmp.Or(result.URL, result.Path))
	}
	return err
}
