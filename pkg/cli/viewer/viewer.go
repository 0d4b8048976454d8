// Package viewer is the command that writes the suite page.
package viewer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
	"evals/pkg/cli/internal/bundledir"
	"evals/pkg/page/viewer"
	"evals/pkg/suite/bundle"
)

type options struct {
	dir, output, templateDir string
	page                     viewer.Options
}

// Command returns viewer.
func Command() *cli.Command {
	return &cli.Command{
		Name:    "viewer",
		Args:    "[DIR]",
		Summary: "Write the suite's page: one HTML file that opens offline",
		Help:    "DIR is the bundle, " + cli.DefaultEvalsDir + " by default. To open the page as well, use 'evals view'.",
		Example: "evals viewer\nevals viewer .tessary -o public/evals.html",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			var o options
			flags.StringVarP(&o.output, "output", "o", "", "write the page to this `file` (default DIR/index.html)")
			flags.StringVar(&o.templateDir, "template-dir", "", "a `directory` with your own template.html, styles.css and app.js")
			flags.StringVar(&o.page.LinkURL, "cta-url", viewer.DefaultLinkURL, "the `URL` of the link in the header")
			flags.StringVar(&o.page.LinkLabel, "cta-label", viewer.DefaultLinkLabel, "the `text` of that link")
			return func(env *cli.Env, args []string) error {
				if len(args) > 1 {
					return cli.Usagef("expected one bundle directory, got %d arguments", len(args))
				}
				if o.dir = cli.DefaultEvalsDir; len(args) == 1 {
					o.dir = args[0]
				}
				return run(env, &o)
			}
		},
	}
}

func run(env *cli.Env, o *options) error {
	if o.templateDir != "" {
		if _, err := os.Stat(o.templateDir); err != nil {
			return cli.Fail(cli.BadInput, fmt.Errorf("no template directory: %w", err))
		}
		o.page.Template = os.DirFS(o.templateDir)
	}
	b, page, err := render(o)
	if err != nil {
		return cli.Fail(cli.BadInput, err)
	}
	if err := save(o, page); err != nil {
		return err
	}
	file := cmp.Or(o.output, filepath.Join(o.dir, bundle.PageFile))
	if resolved, err := bundledir.Resolve(file); err == nil { // a pipe has no path to resolve
		file = resolved
	}
	_, err = fmt.Fprintf(env.Stdout, "viewer.py: wrote %s (%d call sites, %d chains, %d failure modes, %d graders)\n",
		file, len(b.Sites), len(b.Chains), len(b.FailureModes), len(b.Graders))
	return err
}

func render(o *options) (*bundle.Bundle, []byte, error) {
	reader, err := bundle.Open(o.dir)
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	b, err := reader.LoadWithLock()
	if err != nil {
		return nil, nil, err
	}
	page, err := viewer.Render(reader, b, o.page)
	return b, page, err
}

func save(o *options, page []byte) error {
	if o.output == "" {
		return bundle.Update(o.dir, func(tx *bundle.Tx) error {
			tx.Write(bundle.PageFile, page)
			return nil
		})
	}
	if err := os.MkdirAll(filepath.Dir(o.output), 0o777); err != nil {
		return err
	}
	return os.WriteFile(o.output, page, 0o666)
}
