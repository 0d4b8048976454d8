package cli

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"evals/pkg/page/publish"
)

type linkOptions struct {
	label              string
	force, start, wait bool
}

func linkCommand(baseURL *string) *Command {
	return &Command{
		Name:    "link",
		Summary: "Link this repository to a project, by confirming a code in the browser",
		Help: "With neither --start nor --wait, it prints the code and waits until the code is confirmed or expires. " +
			"The token is kept in $XDG_CONFIG_HOME/tessary-evals, or ~/.config/tessary-evals.",
		Example: "evals publish link\nevals publish link --start\nevals publish link --wait",
		Setup: func(flags *pflag.FlagSet) Runner {
			var o linkOptions
			flags.StringVar(&o.label, "label", "", "the `name` under which the platform lists this machine")
			flags.BoolVar(&o.force, "force", false, "link again although there is a working link")
			flags.BoolVar(&o.start, "start", false, "print the URL and the code, and exit")
			flags.BoolVar(&o.wait, "wait", false, "wait for up to 100 seconds after --start; exit 3 if the code is not confirmed yet")
			return publishRunner(flags, baseURL, o.run)
		},
	}
}

func (o *linkOptions) run(env *Env, client *publish.Client) error {
	if o.start || !o.wait {
		link, pending, err := client.Start(o.label, o.force)
		if err != nil {
			return err
		}
		if link != nil {
			fmt.Fprintf(env.Stdout, "Already linked to %s.\n", link.Name())
			return nil
		}
		fmt.Fprintf(env.Stdout, "To link this repository, confirm the code on this page:\n  → %s\n  code: %s\n", pending.URL, pending.UserCode)
		openBrowser(env, pending.URL)
		if o.start && !o.wait {
			fmt.Fprintln(env.Stdout, "Then run link --wait.")
			return nil
		}
		fmt.Fprintln(env.Stdout, "Waiting for the confirmation…")
	}
	var window time.Duration
	if o.wait {
		window = publish.WaitWindow
	}
	link, err := client.Wait(window)
	if err == nil {
		fmt.Fprintf(env.Stdout, "Linked to %s.\n", link.Name())
	}
	return err
}
