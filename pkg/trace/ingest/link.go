package ingest

import (
	"cmp"
	"maps"
	"slices"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

const (
	// checkedTraces of a pair of sites are read, to see whether the output of one reaches the other.
	checkedTraces = 8
	// maxSteps of a trace are looked at.
	maxSteps = 200
	// A call is paired with the lookBack sites that ran last before it, and the commonest maxPairs pairs are recorded.
	lookBack = 6
	maxPairs = 300
)

// step is a call within a trace.
type step struct {
	*telemetry.Summary
	site  *target
	fresh bool
}

type pair struct{ from, to *target }

// handover is one trace in which a call of one site came after a call of another.
type handover struct {
	from, to *telemetry.Summary
	trace    []step
	traceID  string
	carried  bool
}

// sharedTraces has the traces of which several datasets hold a row.
func sharedTraces(targets []*target) map[string]bool {
	shared, holder := map[string]bool{}, map[string]*target{}
	for _, t := range targets {
		for _, row := range t.rows {
			shared[row.TraceID] = row.TraceID != "" && (shared[row.TraceID] || cmp.Or(holder[row.TraceID], t) != t)
			holder[row.TraceID] = t
		}
	}
	return shared
}

// eachTrace visits the traces with several calls, each in order of time.
func eachTrace(targets []*target, visit func([]step)) {
	// Counting by a few bits of the hash leaves most traces with one call out of the sorting.
	buckets := uint64(1)
	for _, t := range targets {
		buckets += 16 * uint64(len(t.calls))
	}
	seen := make([]uint8, buckets)
	for _, t := range targets {
		for _, c := range t.calls {
			seen[c.Trace%buckets] = min(seen[c.Trace%buckets]+1, 2)
		}
	}
	var steps []step
	for _, t := range targets {
		fresh := t.fresh
		for _, c := range t.calls {
			isFresh := len(fresh) > 0 && fresh[0] == c
			if isFresh {
				fresh = fresh[1:]
			}
			if c.Trace != 0 && !c.Failed && seen[c.Trace%buckets] > 1 {
				steps = append(steps, step{c, t, isFresh})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		if a.Trace != b.Trace {
			return cmp.Compare(a.Trace, b.Trace)
		}
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Key, b.Key))
	})
	for len(steps) > 0 {
		n := 1
		for n < len(steps) && steps[n].Trace == steps[0].Trace {
			n++
		}
		if n > 1 {
			visit(steps[:min(n, maxSteps)])
		}
		steps = steps[n:]
	}
}

// link records which sites feed which and which run as ensembles, and chooses the rows for chains.
// It returns the sites that it has changed.
func (i *Imported) link(targets []*target, shared map[string]bool) (changed []*target, err error) {
	// A call that comes back to the site where it waited is looked at again, but not counted again.
	countedBefore := func(c *telemetry.Summary, t *target) bool {
		_, fresh := slices.BinarySearchFunc(t.fresh, c, byKey)
		return !fresh || i.origins[c] == t
	}
	counts, recounted, handovers, siblings := map[pair]int{}, map[pair]int{}, map[pair][]*handover{}, map[*target][][]*telemetry.Summary{}
	eachTrace(targets, func(trace []step) {
		for sites, h := range handoversIn(trace) {
			if counts[sites]++; counts[sites] <= checkedTraces {
				handovers[sites] = append(handovers[sites], h)
			}
			if len(i.origins) > 0 && countedBefore(h.from, sites.from) && countedBefore(h.to, sites.to) {
				recounted[sites]++
			}
		}
		if site, calls := concurrentSiblings(trace); site != nil && site.EnsembleSpanIDs == nil && len(siblings[site]) < checkedTraces {
			siblings[site] = append(siblings[site], calls)
		}
	})
	pairs := slices.SortedStableFunc(maps.Keys(counts), func(a, b pair) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.from.ID, b.from.ID), cmp.Compare(a.to.ID, b.to.ID))
	})
	pairs = pairs[:min(len(pairs), maxPairs)]
	for _, sites := range pairs {
		if err := i.check(handovers[sites], sites.to.ObservedPrompt+" "+sites.to.UserPrompt); err != nil {
			return nil, err
		}
		addFeed(sites, counts[sites]-recounted[sites], handovers[sites])
		changed = append(changed, sites.from)
	}
	chooseChained(pairs, handovers, shared)
	for site, sets := range siblings {
		if site.EnsembleSpanIDs, err = i.findEnsemble(sets); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// handoversIn pairs each site's first call after another site's with the latest such call of that site.
func handoversIn(trace []step) map[pair]*handover {
	// Clocks round, so a call can seem to start just before the one that it waited for has ended.
	const slackNanos = 2e6
	found := map[pair]*handover{}
	for n, to := range trace {
		earlier := make([]*target, 0, lookBack)
		for _, from := range slices.Backward(trace[:n]) {
			if from.site == to.site || from.End > to.Start+slackNanos || len(earlier) == lookBack || slices.Contains(earlier, from.site) {
				continue
			}
			earlier = append(earlier, from.site)
			if sites := (pair{from.site, to.site}); (from.fresh || to.fresh) && found[sites] == nil {
				found[sites] = &handover{from: from.Summary, to: to.Summary, trace: trace}
			}
		}
	}
	return found
}

// concurrentSiblings returns the first calls of one site that ran side by side under one parent.
func concurrentSiblings(trace []step) (site *target, calls []*telemetry.Summary) {
	for n, leader := range trace {
		calls = []*telemetry.Summary{leader.Summary}
		for _, other := range trace[n+1:] {
			if other.site == leader.site && other.Parent == leader.Parent && other.Start < leader.End && leader.fresh && leader.HasInput {
				calls = append(calls, other.Summary)
			}
		}
		if len(calls) > 1 {
			return leader.site, calls
		}
	}
	return nil, nil
}

// findEnsemble returns the span ids of the first set whose calls were all asked the same.
func (i *Imported) findEnsemble(sets [][]*telemetry.Summary) ([]string, error) {
	for _, set := range sets {
		var ids []string
		inputs := map[string]bool{}
		err := i.set.Fetch(set, func(_ *telemetry.Summary, c *llm.Call) error {
			ids, inputs[digest(c.System, messagesText(c))] = append(ids, privateID(c.SpanID)), true
			return nil
		})
		if err != nil || len(inputs) == 1 {
			return ids, err
		}
	}
	return nil, nil
}

// check reads the calls of the handovers, and puts those in which the output was carried over first.
func (i *Imported) check(handovers []*handover, receiverTemplate string) error {
	var wanted []*telemetry.Summary
	for _, h := range handovers {
		wanted = append(wanted, h.from, h.to)
	}
	calls := map[*telemetry.Summary]*llm.Call{}
	if err := i.set.Fetch(wanted, func(summary *telemetry.Summary, c *llm.Call) error {
		calls[summary] = c
		return nil
	}); err != nil {
		return err
	}
	for _, h := range handovers {
		h.traceID, h.carried = privateID(calls[h.to].TraceID), carries(calls[h.from], calls[h.to], receiverTemplate)
	}
	slices.SortStableFunc(handovers, func(a, b *handover) int { return trueFirst(a.carried, b.carried) })
	return nil
}

func addFeed(sites pair, count int, handovers []*handover) {
	at := slices.IndexFunc(sites.from.Feeds, func(feed bundle.Feed) bool { return feed.CallSiteID == sites.to.ID })
	if at < 0 {
		at, sites.from.Feeds = len(sites.from.Feeds), append(sites.from.Feeds, bundle.Feed{CallSiteID: sites.to.ID})
	}
	feed := &sites.from.Feeds[at]
	if feed.Carried == 0 {
		feed.ExampleTrace = handovers[0].traceID
	}
	feed.Traces += count
	for _, h := range handovers {
		if h.from.HasOutput && h.to.HasInput {
			feed.Checked++
		}
		if h.carried {
			feed.Carried++
		}
	}
}

// chooseChained gives each pair in turn one more trace, for as long as both of its sites have room.
func chooseChained(pairs []pair, handovers map[pair][]*handover, shared map[string]bool) {
	hasRoom := func(t *target) bool {
		taken := len(t.chained)
		for _, row := range t.rows {
			if shared[row.TraceID] {
				taken++
			}
		}
		return taken < maxChainedRows
	}
	inTrace := func(t *target, trace uint64) bool {
		return slices.ContainsFunc(t.chained, func(c *telemetry.Summary) bool { return c.Trace == trace })
	}
	for round := range maxChainedRows {
		for _, sites := range pairs {
			if round >= len(handovers[sites]) {
				continue
			}
			h := handovers[sites][round]
			if !hasRoom(sites.from) && !inTrace(sites.from, h.from.Trace) || !hasRoom(sites.to) && !inTrace(sites.to, h.to.Trace) {
				continue
			}
			// The trace's other sites come too, for chains of more than two.
			for _, s := range append([]step{{Summary: h.from, site: sites.from}, {Summary: h.to, site: sites.to}}, h.trace...) {
				if hasRoom(s.site) && !inTrace(s.site, s.Trace) {
					s.site.chained = append(s.site.chained, s.Summary)
				}
			}
		}
	}
}
