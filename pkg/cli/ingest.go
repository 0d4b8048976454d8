package cli

import (
	"errors"
	"os"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/redact"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/ingest"
	"evals/pkg/trace/telemetry"
)

func ingestCommand() *Command {
	return &Command{
		Name: "ingest", Args: "FILE...", Summary: "Import telemetry or agent transcripts as call sites, figures and datasets",
		Help: `Reads OTLP (JSON or protobuf, with log records), SDK console output, exports of Jaeger, Tempo,
Phoenix, Langfuse and LangSmith, transcripts of Claude Code, Codex and opencode, and lists of span names.
FILE may be gzipped, a folder, or - for standard input; the format is told from the content.

Calls join the sites that the bundle has, and the rest become new sites. A call is counted once,
however often it is imported. Personal data and secrets are redacted from all that is written.`,
		Example: "evals ingest traces.jsonl logs.jsonl\nevals ingest exports/ --json",
		Setup: func(flags *pflag.FlagSet) Runner {
			dir, asJSON := EvalsDirFlag(flags), JSONFlag(flags)
			return func(env *Env, paths []string) error {
				if len(paths) == 0 {
					return Usagef("name at least one file or folder, or - for standard input")
				}
				result, err := importTraces(env, *dir, paths)
				if err != nil {
					return ingestFailure(err)
				}
				if *asJSON {
					return env.PrintJSON(result)
				}
				printIngest(env, *dir, result)
				return nil
			}
		},
	}
}

func importTraces(env *Env, dir string, paths []string) (result *ingest.Result, err error) {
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

func ingestFailure(err error) error {
	code := CouldNotRun
	if _, inBundle := errors.AsType[finding.List](err); inBundle || errors.Is(err, telemetry.ErrInput) {
		code = BadInput
	}
	return Fail(code, errors.New(printable(redact.Text(err.Error()))))
}
