package run

import (
	"context"
	"maps"
	"slices"

	"evals/pkg/grade/rows"
	"evals/pkg/suite/bundle"
)

// series is the rows that some graders share: a site's calls, its conversations, or a chain's passes.
type series struct {
	name    string
	tallies []*tally
	keys    []uint64
	// caseRows lines up with keys in a run of cases.
	caseRows []*rows.Item
	// held waits for the end of the input, which alone shows a conversation's last turn or a whole trace.
	held []*rows.Item
	// assemble makes the series' rows from those held.
	assemble func([]*rows.Item) []*rows.Item
	drawn    draw[*rows.Item]
	offered  int
	// repeats gives rows that share a key separate chances of being drawn.
	repeats map[uint64]uint64
}

// router hands each row of the input to the series that it belongs to.
type router struct {
	bundle  *bundle.Bundle
	options Options
	pool    *pool
	// perVerdict is how many rows are kept as samples for each verdict of each grader.
	perVerdict int

	series  map[string]*series
	direct  map[string]*series   // by the id of a site or chain
	holding map[string][]*series // by the id of a site
	intake  *intake
}

func newRouter(b *bundle.Bundle, tallies []*tally, options Options) *router {
	r := &router{
		bundle: b, options: options, intake: newIntake(b), perVerdict: samplesPerVerdict(len(tallies)),
		series: map[string]*series{}, direct: map[string]*series{}, holding: map[string][]*series{},
	}
	for _, t := range tallies {
		t.series, t.perVerdict = r.seriesOf(t.summary.Owner, t.summary.Scope, t.source.Case), r.perVerdict
		t.series.tallies = append(t.series.tallies, t)
	}
	return r
}

func (r *router) seriesOf(owner, scope, caseID string) *series {
	name := owner
	if caseID != "" {
		name = answerSeries(caseID)
	} else if scope == bundle.ScopeTrace {
		name += " (conversations)"
	}
	if r.series[name] != nil {
		return r.series[name]
	}
	s := &series{name: name, repeats: map[uint64]uint64{}}
	if r.series[name] = s; caseID != "" {
		return s
	}
	if scope == bundle.ScopeTrace {
		s.assemble, r.holding[owner] = rows.LastTurns, append(r.holding[owner], s)
		return s
	}
	r.direct[owner] = s
	if chain := r.bundle.Chain(owner); chain != nil {
		s.assemble = func(held []*rows.Item) []*rows.Item { return rows.Chains(chain.CallSiteIDs, held) }
		for _, site := range slices.Compact(slices.Sorted(slices.Values(chain.CallSiteIDs))) {
			r.holding[site] = append(r.holding[site], s)
		}
	}
	return s
}

// answerSeries names the series of one case's answers, which only what that case expects is asked of.
func answerSeries(caseID string) string { return caseID + " (answer)" }

func (r *router) route(ctx context.Context, source rows.Source) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.pool = startPool(ctx, r.options.Tools, r.options.Progress)
	defer r.pool.finish()
	for item, err := range source {
		if err != nil {
			cancel()
			return err
		}
		if ctx.Err() != nil {
			return nil
		}
		r.accept(item)
	}
	for _, name := range slices.Sorted(maps.Keys(r.series)) {
		s := r.series[name]
		if s.assemble != nil {
			for _, item := range s.assemble(s.held) {
				r.offer(s, item)
			}
		}
		for _, kept := range s.drawn.kept {
			r.send(s, kept.value, kept.value.Key())
		}
		if r.options.Sample > 0 && s.assemble == nil {
			r.intake.total.SampledOut += s.offered - len(s.keys)
		}
	}
	return nil
}

func (r *router) accept(item *rows.Item) {
	owner, gradable := r.intake.admit(item)
	if !gradable {
		return
	}
	if item.Answer && r.series[answerSeries(item.Case)] != nil {
		r.offer(r.series[answerSeries(item.Case)], item)
	}
	if s := r.direct[owner]; s != nil {
		r.offer(s, item)
	}
	for _, s := range r.holding[owner] {
		s.held = append(s.held, item)
	}
}

// offer draws by key and not by position, so that two runs with one seed take the same rows and can be paired.
func (r *router) offer(s *series, item *rows.Item) {
	s.offered++
	if key := item.Key(); r.options.Sample == 0 {
		r.send(s, item, key)
	} else {
		s.repeats[key]++
		s.drawn.offer(r.options.Sample, scramble(scramble(key+s.repeats[key])+r.options.Seed), s.offered, item)
	}
}

func (r *router) send(s *series, item *rows.Item, key uint64) {
	r.pool.submit(unit{item: item, key: key, position: len(s.keys), series: s})
	s.keys = append(s.keys, key)
	if item.Attempt > 0 {
		s.caseRows = append(s.caseRows, item)
	}
}
