package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/pkg/browser"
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

// print writes a command's result to Stdout: value if JSON was asked for, and text if not.
func (e *Env) print(asJSON bool, value any, text string) error {
	if asJSON {
		return e.PrintJSON(value)
	}
	_, err := io.WriteString(e.Stdout, text)
	return err
}

func (e *Env) warn(message any) { fmt.Fprintln(e.Stderr, "warning:", message) }

// untilInterrupted gives a context that Ctrl-C ends. A second Ctrl-C ends the process.
func untilInterrupted() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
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

// progressLine is drawn on a terminal, once the work has taken long enough to be noticed. It is safe for goroutines.
type progressLine struct {
	env   *Env
	mutex sync.Mutex
	next  time.Time
	drawn bool
}

func (p *progressLine) draw(format string, args ...any) {
	const redraw = 100 * time.Millisecond
	if !p.env.Terminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now, due := p.env.Now(), p.next
	if now.Before(due) {
		return
	}
	if p.next = now.Add(redraw); !due.IsZero() {
		fmt.Fprintf(p.env.Stderr, "\r"+format+"\x1b[K", args...)
		p.drawn = true
	}
}

// counter returns a function that draws how often it has been called.
func (p *progressLine) counter(format string) func() {
	var done atomic.Int64
	return func() { p.draw(format, done.Add(1)) }
}

func (p *progressLine) clear() {
	if p.drawn {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K")
		p.drawn = false
	}
}

// openBrowser shows a URL, or the file at an absolute path, if anyone could see it. The caller has
// said where the page is, so failing to start a browser does not fail the command.
func openBrowser(env *Env, page string) {
	noDisplay := runtime.GOOS == "linux" && env.Getenv("DISPLAY") == "" && env.Getenv("WAYLAND_DISPLAY") == ""
	if noDisplay || env.Getenv("SSH_CONNECTION") != "" || env.Getenv("CI") != "" {
		return
	}
	if filepath.IsAbs(page) { // browser.OpenFile would leave a # or % in the path unescaped
		page = (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(page))}).String()
	}
	browser.Stdout, browser.Stderr = nil, nil
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(page) }()
	select {
	case err := <-opened:
		if err != nil {
			fmt.Fprintf(env.Stderr, "No browser could be started (%v); open the page yourself.\n", err)
		}
	case <-time.After(time.Second): // some launchers return only when the browser does
	}
}
