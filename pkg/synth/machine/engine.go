// Package machine runs a synthesis. Models judge; this package does the rest: it works out from the
// disk what is due, briefs the agents, checks and stores their drafts, and holds the run at its stops.
//
// The flow is Start, then Step until it is done. Step hands out tasks; an agent gets each with Brief
// and ends it with Submit. plan.go says what is due, each task_*.go file is one kind of task, and
// each stop_*.go file one kind of stop.
package machine

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/conversation"
	"evals/pkg/synth/shellword"
)

// Caller says which bundle a command is about, and in which conversation it was given.
type Caller struct {
	EvalsDir string
	Session  string // "" outside Claude Code
	Now      time.Time
}

// InputError is a mistake in what was asked, as against a failure to do it.
type InputError struct{ error }

func inputErrorf(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// engine is one command's view of a run.
type engine struct {
	Caller
	files *bundle.Reader
	tx    *bundle.Tx // nil when the command only reads
	b     *bundle.Bundle
	lock  *bundle.Lock
	run   *runState
	talk  *conversation.Conversation // nil where no hook has fired
	shown []string
	// loadedAt is the number of writes that b reflects.
	loadedAt int
	// elsewhere holds the options with which the run is to start in the bundle that "diff" chose.
	elsewhere *Options
	// traces holds the files that the next scan is to import.
	traces []string
	// err is the first write that failed. It undoes the whole transaction, so callers need not stop for it.
	err error
}

func (c Caller) read(work func(*engine) error) error {
	files, err := bundle.Open(c.EvalsDir)
	if err != nil {
		return InputError{err}
	}
	defer files.Close()
	e := &engine{Caller: c, files: files}
	if err := e.open(files.Lock); err != nil {
		return err
	}
	return work(e)
}

func (c Caller) update(work func(*engine) error) error {
	if !isDir(c.EvalsDir) {
		return inputErrorf("no bundle at %s; begin with /evals:synthesize-graders, or `evals start`", c.EvalsDir)
	}
	return bundle.Update(c.EvalsDir, func(tx *bundle.Tx) error {
		tx.Now = c.Now
		e := &engine{Caller: c, files: tx.Reader, tx: tx}
		if err := e.open(tx.Lock); err != nil {
			return err
		}
		e.try(tx.Adopt(e.b))
		if err := work(e); err != nil {
			return err
		}
		e.saveRun()
		return e.err
	})
}

func (e *engine) open(readLock func() (*bundle.Lock, error)) (err error) {
	if e.b, err = e.files.LoadWithLock(); err != nil {
		return InputError{err}
	}
	if e.lock, err = readLock(); err != nil {
		return InputError{err}
	}
	e.talk = conversation.Load(e.Session)
	e.run, err = loadRun(e.files)
	return err
}

func (e *engine) try(err error) {
	if e.err == nil {
		e.err = err
	}
}

// reload brings the bundle's lists and lookups up to date with what has been put and deleted.
func (e *engine) reload() {
	if e.loadedAt == e.tx.Writes {
		return
	}
	e.loadedAt = e.tx.Writes
	b, err := e.tx.Load()
	e.try(err)
	if b != nil {
		e.b = b
	}
}

// show adds a line for the user. It stays one line, whatever a model or a file put in it.
func (e *engine) show(format string, args ...any) {
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	e.shown = append(e.shown, indent+words.Line(fmt.Sprintf(format, args...)))
}

// repo is the product's directory.
func (e *engine) repo() string {
	if e.run.Repo != "" {
		return e.run.Repo
	}
	return filepath.Dir(e.absoluteDir())
}

func (c Caller) absoluteDir() string {
	dir, err := filepath.Abs(c.EvalsDir)
	if err != nil {
		return c.EvalsDir
	}
	return dir
}

// command writes a command line for this bundle. The directory is absolute, as a model may have changed its own.
func (c Caller) command(words ...string) string {
	return shellword.Join(append(append([]string{"evals"}, words...), "--evals-dir", filepath.ToSlash(c.absoluteDir()))...)
}

// tell changes what the hooks know. In a sandbox the record may be read-only; the cost is then permission prompts.
func (e *engine) tell(change func(*conversation.Conversation)) (told bool) {
	if e.talk == nil {
		return false
	}
	before := *e.talk
	change(e.talk)
	return *e.talk == before || conversation.Update(e.Session, change) == nil
}

// IsInputError reports whether err was caused by what was asked.
func IsInputError(err error) bool {
	_, is := errors.AsType[InputError](err)
	return is
}
