package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"evals/pkg/base/words"
	"evals/pkg/grade/run"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
	"evals/pkg/trace/recorder"
)

// Options says what to run, and how.
type Options struct {
	// Command is a line for the system's shell. It must come from the user, never from a bundle.
	Command string
	// Sites and Cases choose cases by patterns. An empty list chooses all.
	Sites, Cases []string
	Repeat, Jobs int
	Timeout      time.Duration
	Getenv       func(string) string
	// Warn is told of faults that do not stop the work.
	Warn func(any)
}

// Plan is a run of the product that has been checked, and has cost nothing yet.
type Plan struct {
	Chosen []*cases.Case

	bundle    *bundle.Bundle
	options   Options
	upstreams []recorder.Upstream
	haveCases map[string]bool
}

// NewPlan chooses the cases. An error is a fault in the options or the bundle.
func NewPlan(b *bundle.Bundle, options Options) (*Plan, error) {
	set, err := cases.Open(b)
	if err != nil {
		return nil, err
	}
	for _, warning := range set.Warnings {
		options.Warn(words.Line(warning.Error()))
	}
	for _, pattern := range options.Cases {
		if !slices.ContainsFunc(set.Cases, func(c *cases.Case) bool { return run.Matches([]string{pattern}, c.ID(), c.Name) }) {
			return nil, fmt.Errorf("--case %q matches no case's id or name; see evals cases list", pattern)
		}
	}
	p := &Plan{bundle: b, options: options, haveCases: map[string]bool{}}
	for _, c := range set.Cases {
		if p.haveCases[c.Owner] = true; run.Matches(options.Sites, c.Owner) && run.Matches(options.Cases, c.ID(), c.Name) {
			p.Chosen = append(p.Chosen, c)
		}
	}
	if len(p.Chosen) == 0 {
		return nil, errors.New("there are no cases to run; /evals:write-cases writes some")
	}
	var hidden []recorder.Hidden
	p.upstreams, hidden, err = recorder.Upstreams(options.Getenv, recorder.Product())
	for _, h := range hidden {
		options.Warn(fmt.Sprintf("%s is set only in %q, so calls to it are not captured; export it", h.Variable, h.File))
	}
	return p, err
}

// Runs is how often the command will be started.
func (p *Plan) Runs() int { return len(p.Chosen) * p.options.Repeat }

// Run runs the cases, and makes their calls the rows that grade is about.
// progress is called, from many goroutines, when a run of a case ends.
func (p *Plan) Run(ctx context.Context, grade *run.Options, progress func()) error {
	grade.Started = cmp.Or(grade.Started, time.Now())
	attempts, err := p.attempts(ctx, progress)
	if err != nil {
		return err
	}
	grade.Sources, grade.HaveCases = []string{filepath.Join(p.bundle.Dir, cases.Dir)}, p.haveCases
	grade.Source, grade.Cases = Rows(p.bundle, attempts)
	grade.Cases.Command = ShownCommand(p.options.Command, os.Environ())
	if grade.Cases.Recording, err = keepCalls(p.bundle.Dir, attempts); err != nil {
		p.options.Warn(fmt.Errorf("the calls were not stored: %w", err))
	}
	return nil
}

// keepCalls stores calls that were paid for, so that they can be read or graded again.
func keepCalls(dir string, attempts []*Attempt) (path string, err error) {
	file, err := recorder.CreateIn(dir, time.Now())
	if err != nil {
		return "", err
	}
	for _, attempt := range attempts {
		for _, c := range attempt.Calls {
			file.Write(c)
		}
	}
	if calls, _, err := file.Close(); err != nil || calls == 0 {
		return "", err
	}
	return file.Path, nil
}
