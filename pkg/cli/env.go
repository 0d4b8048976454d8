package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// Env is what a command may use of the process it runs in.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Now            func() time.Time
	// Terminal says that a person is watching Stderr, so progress may be drawn there.
	Terminal bool
	// Dash is the number of positional arguments before "--", or -1 without one.
	Dash int
}

// Main runs the command as this process, and does not return.
func Main(c *Command) {
	os.Exit(c.Run(&Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now,
		Terminal: term.IsTerminal(int(os.Stderr.Fd())),
	}, os.Args[1:]))
}

// PrintJSON writes value to Stdout as one indented document. Scripts read it, so it keeps the first
// JSON library's conventions: sorted keys, null for a nil list, and no zero under omitempty.
func (e *Env) PrintJSON(value any) error {
	data, err := json.Marshal(value, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "))
	if err == nil {
		_, err = e.Stdout.Write(append(data, '\n'))
	}
	return err
}

func (e *Env) warn(message any) { fmt.Fprintln(e.Stderr, "warning:", message) }

// untilInterrupted gives a context that Ctrl-C ends. A second Ctrl-C ends the process.
func untilInterrupted() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// DefaultEvalsDir is where a repository keeps its bundle.
const DefaultEvalsDir = ".tessary"

// EvalsDirFlag declares --evals-dir.
func EvalsDirFlag(flags *pflag.FlagSet) *string {
	return flags.String("evals-dir", DefaultEvalsDir, "the bundle's `directory`")
}

// JSONFlag declares --json.
func JSONFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("json", false, "print the result as one JSON document")
}
