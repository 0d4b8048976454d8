package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"evals/pkg/base/words"
	"evals/pkg/page/publish"
)

type uploadOptions struct {
	mode               string
	dryRun, noDatasets bool
	json               *bool
}

func uploadCommand(baseURL *string) *Command {
	return &Command{
		Name:    "upload",
		Summary: "Send the bundle to the linked project",
		Help:    "Only files of the bundle format are sent, and no link is followed. They are redacted first.",
		Example: "evals publish upload --dry-run\nevals publish upload",
		Setup: func(flags *pflag.FlagSet) Runner {
			o := uploadOptions{json: JSONFlag(flags)}
			flags.StringVar(&o.mode, "mode", publish.Upsert, "`upsert` adds to the project; replace makes it equal to the bundle")
			flags.BoolVar(&o.dryRun, "dry-run", false, "list what would be sent, and contact nobody")
			flags.BoolVar(&o.noDatasets, "no-datasets", false, "leave out the datasets")
			run := publishRunner(flags, baseURL, o.run)
			return func(env *Env, args []string) error {
				if o.mode != publish.Upsert && o.mode != publish.Replace {
					return Usagef("--mode must be upsert or replace, not %q", o.mode)
				}
				return run(env, args)
			}
		},
	}
}

func (o *uploadOptions) run(env *Env, client *publish.Client) error {
	payload, err := publish.Collect(client.EvalsDir, !o.noDatasets)
	if err != nil {
		return err
	}
	for _, link := range payload.Links {
		fmt.Fprintf(env.Stderr, "Left out %q: it is a symbolic link.\n", link)
	}
	var receipt *publish.Receipt
	if !o.dryRun {
		if receipt, err = client.Upload(payload, o.mode); receipt == nil {
			return err
		}
	}
	switch {
	case *o.json:
		return errors.Join(err, env.PrintJSON(struct {
			*publish.Receipt
			*publish.Payload
		}{receipt, payload}))
	case o.dryRun:
		printPayload(env, payload)
	default:
		printReceipt(env, receipt)
	}
	return err
}

func printPayload(env *Env, payload *publish.Payload) {
	total := 0
	for _, file := range payload.Files {
		note := ""
		if file.Redacted {
			note = " (redacted)"
		}
		total += file.Bytes
		fmt.Fprintf(env.Stdout, "%9d  %s%s\n", file.Bytes, words.Line(file.Path), note)
	}
	fmt.Fprintf(env.Stdout, "%d files, %d bytes. Nothing was sent.\n", len(payload.Files), total)
}

func printReceipt(env *Env, receipt *publish.Receipt) {
	fmt.Fprintf(env.Stdout, "Uploaded graders to %s.\n", receipt.Project)
	if receipt.RunURL != "" {
		fmt.Fprintf(env.Stdout, "Grading %d captured trace rows → %s\n", receipt.Rows, receipt.RunURL)
	}
	fmt.Fprintf(env.Stdout, "\nTo grade live traffic, connect your traces:\n  %s\n", receipt.SetupURL)
}
