// Package machine runs a synthesis. It keeps the run's phase and state, hands out the tasks that are due,
// stores what they yield, and holds the run at its stops. The tasks themselves are in package task.
//
// The flow is Start, then Step until it is done. An agent gets each task with Brief and ends it with Submit.
// Read state.go for what is kept, step.go for the flow and apply.go for how the bundle changes.
// Each stop_*.go file is one kind of stop.
package machine

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"evals/pkg/base/repofiles"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/host"
	"evals/pkg/synth/task"
)

// Caller says which bundle a command is about, and in which conversation it was given.
type Caller struct {
	EvalsDir string
	Session  string // "" outside Claude Code
	Now      time.Time
}

// machine is one command's hold on a run.
type machine struct {
	Caller
	// Snapshot is the bundle as it now is: apply takes a new one after every change.
	task.Snapshot
	tx *bundle.Tx // nil when the command only reads
	// snapshotAt is the number of the transaction's writes that the snapshot reflects.
	snapshotAt int
	run        *runState
	talk       *host.Conversation // nil where no hook has fired
	shown      []string
	// elsewhere holds the options with which the run is to start in the bundle that "diff" chose.
	elsewhere *Options
	// traces holds the files that the next scan is to import.
	traces []string
}

func (c Caller) read(work func(*machine) error) error {
	files, err := bundle.Open(c.EvalsDir)
	if err != nil {
		return task.InputError{Err: err}
	}
	defer files.Close()
	m, err := c.open(files, files.Lock)
	if err != nil {
		return err
	}
	return work(m)
}

// update runs work in one transaction. If it fails, neither the bundle nor the run has changed.
func (c Caller) update(work func(*machine) error) error {
	if !repofiles.IsDir(c.EvalsDir) {
		return task.InputErrorf("no bundle at %s; begin with /evals:synthesize-graders, or `evals start`", c.EvalsDir)
	}
	return bundle.Update(c.EvalsDir, func(tx *bundle.Tx) error {
		tx.Now = c.Now
		m, err := c.open(tx.Reader, tx.Lock)
		if err != nil {
			return err
		}
		m.tx, m.Stamp = tx, tx.Stamp()
		if err := tx.Adopt(m.Bundle); err != nil {
			return err
		}
		if err := work(m); err != nil {
			return err
		}
		return m.saveRun()
	})
}

func (c Caller) open(files *bundle.Reader, readLock func() (*bundle.Lock, error)) (m *machine, err error) {
	m = &machine{Caller: c, talk: host.LoadConversation(c.Session)}
	if m.Bundle, err = files.LoadWithLock(); err != nil {
		return nil, task.InputError{Err: err}
	}
	if m.Lock, err = readLock(); err != nil {
		return nil, task.InputError{Err: err}
	}
	if m.run, err = loadRun(files); err != nil {
		return nil, err
	}
	m.Files, m.Agenda, m.Repo = files, &m.run.Agenda, cmp.Or(m.run.Repo, filepath.Dir(c.absoluteDir()))
	return m, nil
}

// show adds a line for the user.
func (m *machine) show(format string, args ...any) {
	m.shown = append(m.shown, task.Line(format, args...))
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
	return host.JoinCommand(append(append([]string{"evals"}, words...), "--evals-dir", filepath.ToSlash(c.absoluteDir()))...)
}

// tell changes what the hooks know. In a sandbox the record may be read-only; the cost is then permission prompts.
func (m *machine) tell(change func(*host.Conversation)) (told bool) {
	if m.talk == nil {
		return false
	}
	before := *m.talk
	change(m.talk)
	return *m.talk == before || host.UpdateConversation(m.Session, change) == nil
}

// IsInputError reports whether err was caused by what was asked.
func IsInputError(err error) bool {
	_, is := errors.AsType[task.InputError](err)
	return is
}
