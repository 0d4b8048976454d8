package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"evals/pkg/page/webpage"
	"evals/pkg/suite/bundle"
)

type viewerOptions struct {
	dir, output, templateDir string
	page                     webpage.Options
}

func Viewer() *Command {
	return &Command{
		Name:        "viewer",
		Args:        "[DIR]",
		Summary:     "Write the suite's page: one HTML file that opens offline",
		Help:        "DIR is the bundle, " + DefaultEvalsDir + " by default. To open the page as well, use 'evals view'.",
		Example:     "evals viewer\nevals viewer .tessary -o public/evals.html",
		KeepsBundle: true,
		Setup: func(flags *pflag.FlagSet) Runner {
			var o viewerOptions
			flags.StringVarP(&o.output, "output", "o", "", "write the page to this `file` (default DIR/index.html)")
			flags.StringVar(&o.templateDir, "template-dir", "", "a `directory` with your own template.html, styles.css and app.js")
			flags.StringVar(&o.page.LinkURL, "cta-url", webpage.DefaultLinkURL, "the `URL` of the link in the header")
			flags.StringVar(&o.page.LinkLabel, "cta-label", webpage.DefaultLinkLabel, "the `text` of that link")
			return func(env *Env, args []string) error {
				if len(args) > 1 {
					return Usagef("expected one bundle directory, got %d arguments", len(args))
				}
				if o.dir = DefaultEvalsDir; len(args) == 1 {
					o.dir = args[0]
				}
				return runViewer(env, &o)
			}
		},
	}
}

func runViewer(env *Env, o *viewerOptions) error {
	if o.templateDir != "" {
		if _, err := os.Stat(o.templateDir); err != nil {
			return Fail(BadInput, fmt.Errorf("no template directory: %w", err))
		}
		o.page.Template = os.DirFS(o.templateDir)
	}
	b, page, err := renderSuitePage(o)
	if err != nil {
		return Fail(BadInput, err)
	}
	if err := saveSuitePage(o, page); err != nil {
		return err
	}
	file := cmp.Or(o.output, filepath.Join(o.dir, bundle.PageFile))
	if resolved, err := resolvePath(file); err == nil { // a pipe has no path to resolve
		file = resolved
	}
	_, err = fmt.Fprintf(env.Stdout, "viewer.py: wrote %s (%d call sites, %d chains, %d failure modes, %d graders)\n",
		file, len(b.Sites), len(b.Chains), len(b.FailureModes), len(b.Graders))
	return err
}

func renderSuitePage(o *viewerOptions) (*bundle.Bundle, []byte, error) {
	reader, err := bundle.Open(o.dir)
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	b, err := reader.LoadWithLock()
	if err != nil {
		return nil, nil, err
	}
	page, err := webpage.Render(reader, b, o.page)
	return b, page, err
}

func saveSuitePage(o *viewerOptions, page []byte) error {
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
