// Package ingest is the command that imports telemetry.
package ingest

import (
	"errors"
	"os"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/redact"
	"evals/pkg/cli"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/ingest"
	"evals/pkg/trace/telemetry"
)

// Command returns evals ingest.
func Command() *cli.Command {
	return &cli.Command{
		Name: "ingest", Args: "FILE...", Summary: "Import telemetry or agent transcripts as call sites, figures and datasets",
		Help: `Reads OTLP (JSON or protobuf, with log records), SDK console output, exports of Jaeger, Tempo,
Phoenix, Langfuse and LangSmith, transcripts of Claude Code, Codex and opencode, and lists of span names.
FILE may be gzipped, a folder, or - for standard input; the format is told from the content.

Calls join the sites that the bundle has, and the rest become new sites. A call is counted once,
however often it is imported. Personal data and secrets are redacted from all that is written.`,
		Example: "evals ingest traces.jsonl logs.jsonl\nevals ingest exports/ --json",
		Setup: func(flags *pflag.FlagSet) cli.Runner {
			dir, asJSON := cli.EvalsDirFlag(flags), cli.JSONFlag(flags)
			return func(env *cli.Env, paths []string) error {
				if len(paths) == 0 {
					return cli.Usagef("name at least one file or folder, or - for standard input")
				}
				result, err := store(env, *dir, paths)
				if err != nil {
					return failure(err)
				}
				if *asJSON {
					return env.PrintJSON(result)
				}
				printResult(env, *dir, result)
				return nil
			}
		},
	}
}

func store(env *cli.Env, dir string, paths []string) (result *ingest.Result, err error) {
	bar := progressBar{env: env}
	imported, err := ingest.Import(paths, ingest.Options{Stdin: env.Stdin, Progress: bar.draw})
	bar.clear()
	if err != nil {
		return nil, err
	}
	defer imported.Close()
	if _, err := os.Stat(dir); err != nil {
		if err := imported.StandsAlone(); err != nil {
			return nil, err
		}
	}
	err = bundle.Create(dir, func(tx *bundle.Tx) error {
		tx.Now = env.Now()
		if result, err = imported.Store(tx); err == nil && result.LLMCalls == 0 && result.MatchedSpanNames == 0 && len(result.UnmatchedSpanNames) > 0 {
			return telemetry.BadInput("%s, but none is the id, function or expected span of a site: %s", ingest.OnlyNames, listed(result.UnmatchedSpanNames))
		}
		return err
	})
	return result, err
}

func failure(err error) error {
	code := cli.CouldNotRun
	if _, inBundle := errors.AsType[finding.List](err); inBundle || errors.Is(err, telemetry.ErrInput) {
		code = cli.BadInput
	}
	return cli.Fail(code, errors.New(printable(redact.Text(err.Error()))))
}
