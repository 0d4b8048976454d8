package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/spf13/pflag"

	"evals/pkg/trace/recorder"
)

type recordOptions struct {
	out      string
	evalsDir *string
	json     *bool
}

type recordSummary struct {
	File       string   `json:"file,omitempty"`
	LLMCalls   int      `json:"llm_calls"`
	Errors     int      `json:"errors"`
	ExitCode   int      `json:"exit_code"`
	Redirected []string `json:"redirected"`
	Missed     []string `json:"not_captured,omitempty"`
}

func recordCommand() *Command {
	return &Command{
		Name: "record", Args: "-- COMMAND [ARG...]",
		Summary: "Run a command and capture its model calls as traces",
		Help: `The command's calls to OpenAI, Anthropic, Gemini and Ollama, or to a compatible API, pass through a
loopback proxy on their way to the address that the command chose. Node.js and Python need no setup.
For other languages, export the SDK's base-URL variable, such as OPENAI_BASE_URL.
The recording holds whole prompts and replies, but no keys. The exit code is the command's.
With --json, the command's standard output goes to standard error.`,
		Example: "evals record -- npm test\nevals record --out calls.jsonl -- python3 app.py",
		Setup: func(flags *pflag.FlagSet) Runner {
			var o recordOptions
			flags.StringVar(&o.out, "out", "", "write to this new `file`, and not to the bundle's recordings folder")
			o.evalsDir, o.json = EvalsDirFlag(flags), JSONFlag(flags)
			return o.run
		},
	}
}

func (o *recordOptions) run(env *Env, args []string) error {
	if len(args) == 0 || env.Dash > 0 {
		return Usagef("give the command to record after --")
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		return Fail(BadInput, err)
	}
	upstreams, err := recorder.Upstreams(env.Getenv)
	if err != nil {
		return Fail(BadInput, err)
	}
	file, err := o.create(env)
	if err != nil {
		return err
	}

	result := recordSummary{Redirected: []string{}}
	for _, upstream := range upstreams {
		result.Redirected = append(result.Redirected, upstream.Variable)
	}

	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = env.Stdin, env.Stdout, env.Stderr
	if *o.json {
		command.Stdout = env.Stderr
	}
	var runErr error
	result.ExitCode, result.Missed, runErr = file.RecordCommand(command, upstreams, env.Getenv)
	result.LLMCalls, result.Errors, err = file.Close()
	if err != nil {
		return fmt.Errorf("the recording stops after %d calls: %w", result.LLMCalls, err)
	}
	if runErr != nil {
		return runErr
	}
	if result.LLMCalls > 0 {
		result.File = file.Path
	}
	result.print(env.Stderr)
	if *o.json {
		if err := env.PrintJSON(result); err != nil {
			return err
		}
	}
	return Exit(result.ExitCode)
}

func (o *recordOptions) create(env *Env) (*recorder.File, error) {
	if o.out == "" {
		return recorder.CreateIn(*o.evalsDir, env.Now())
	}
	file, err := recorder.Create(o.out)
	if errors.Is(err, os.ErrExist) {
		return nil, Fail(BadInput, fmt.Errorf("%s exists, and a recording is never overwritten; name a new file", o.out))
	}
	return file, err
}

func (s *recordSummary) print(w io.Writer) {
	for _, what := range s.Missed {
		fmt.Fprintln(w, "evals record:", what)
	}
	if s.LLMCalls == 0 {
		fmt.Fprint(w, `evals record: no model calls were captured.
Only Node.js and Python calls to well-known APIs are found without help. For any other, export the client's
base-URL variable with the address that it calls, such as OPENAI_BASE_URL=https://api.openai.com/v1.
Calls over a websocket, to Amazon Bedrock or through the AI SDK's gateway cannot be captured, nor can those of
a container or of a server that was already running.
`)
		return
	}
	fmt.Fprintf(w, "evals record: model calls captured: %d (%d failed), in %s\n", s.LLMCalls, s.Errors, s.File)
	fmt.Fprintln(w, "Give that file to 'evals run' to grade them, or to 'evals ingest' to keep them as datasets.")
}
