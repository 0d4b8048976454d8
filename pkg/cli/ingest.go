package cli

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/base/finding"
	"evals/pkg/base/redact"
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

func importTraces(env *Env, dir string, paths []string) (*ingest.Result, error) {
	line := progressLine{env: env}
	imported, err := ingest.Import(paths, ingest.Options{Stdin: env.Stdin, Progress: func(done, total int64) {
		const width = 30
		if total > 0 {
			line.draw("Reading [%-*s] %d MB", width, strings.Repeat("#", int(width*min(done, total)/total)), done/1e6)
		} else {
			line.draw("Reading %d MB", done/1e6)
		}
	}})
	line.clear()
	if err != nil {
		return nil, err
	}
	defer imported.Close()
	return imported.StoreIn(dir, env.Now())
}

func ingestFailure(err error) error {
	code := CouldNotRun
	if _, inBundle := errors.AsType[finding.List](err); inBundle || errors.Is(err, telemetry.ErrInput) {
		code = BadInput
	}
	return Fail(code, errors.New(printable(redact.Text(err.Error()))))
}
