package run

import (
	"context"
	"runtime"
	"sync"

	"evals/pkg/grade/rows"
	"evals/pkg/suite/bundle"
)

// A batch is big enough for the hand-over to cost nothing, and small enough to keep memory flat.
const (
	batchRows  = 64
	batchBytes = 256 << 10
)

// unit is one row of a series.
type unit struct {
	item     *rows.Item
	key      uint64
	position int
	series   *series
}

// pool decides checks on every core, and passes judges and commands on to workers that mostly wait.
// Its channels are short, so the input is read no faster than it is graded.
type pool struct {
	batch             []unit
	bytes             int
	batches           chan []unit
	waits             chan func()
	checking, waiting sync.WaitGroup
	progress          func()
}

func startPool(ctx context.Context, tools Tools, progress func()) *pool {
	p := &pool{batches: make(chan []unit, 2), waits: make(chan func(), batchRows), progress: progress}
	for range runtime.GOMAXPROCS(0) {
		p.checking.Go(func() {
			for batch := range p.batches {
				for _, u := range batch {
					p.grade(ctx, u)
				}
			}
		})
	}
	for range tools.Workers() {
		p.waiting.Go(func() {
			for wait := range p.waits {
				wait()
			}
		})
	}
	return p
}

func (p *pool) submit(u unit) {
	p.batch, p.bytes = append(p.batch, u), p.bytes+size(&u.item.Row)
	if len(p.batch) == batchRows || p.bytes >= batchBytes {
		p.batches <- p.batch
		p.batch, p.bytes = make([]unit, 0, batchRows), 0
	}
}

func (p *pool) finish() {
	p.batches <- p.batch
	close(p.batches)
	p.checking.Wait()
	close(p.waits)
	p.waiting.Wait()
}

func (p *pool) grade(ctx context.Context, u unit) {
	subject := NewSubject(&u.item.Row)
	subject.again = u.series.tallies[0].only != nil
	for _, t := range u.series.tallies {
		switch {
		case t.only != nil && !t.only[u.item.Case]:
		case u.item.Err != nil && t.grader.Idle == nil:
			t.record(u, bundle.Outcome{Verdict: bundle.Errored, Reason: u.item.Err.Error()})
		case t.grader.slow():
			p.waits <- func() { p.decide(ctx, t, u, subject) }
		default:
			p.decide(ctx, t, u, subject)
		}
	}
}

func (p *pool) decide(ctx context.Context, t *tally, u unit, subject *Subject) {
	t.record(u, t.grader.Decide(ctx, subject))
	if p.progress != nil {
		p.progress()
	}
}
