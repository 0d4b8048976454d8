package cli

import (
	"encoding/json"
	"io"
	"os"
	"time"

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

// PrintJSON writes value to Stdout as one indented document.
func (e *Env) PrintJSON(value any) error {
	encoder := json.NewEncoder(e.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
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
