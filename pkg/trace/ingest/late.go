package ingest

import (
	"maps"
	"slices"

	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// takeBack finds the waiting calls whose messages are in this import, and takes them out of their
// ledgers, so that they are bound afresh. It returns the site that each was at.
func (i *Imported) takeBack(targets []*target) map[*telemetry.Summary]*target {
	type place struct {
		call *waitingCall
		site *target
	}
	waiting, origins := map[uint64]place{}, map[*telemetry.Summary]*target{}
	for _, t := range targets {
		for n := range t.ledger.Waiting {
			waiting[t.ledger.Waiting[n].Key] = place{&t.ledger.Waiting[n], t}
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	for _, messages := range i.set.Unclaimed {
		// Without the reply, which may be in the next file, the call would seem to have said nothing.
		if at, known := waiting[messages.Key]; known && (messages.HasOutput || at.call.Failed) {
			i.set.Claim(messages, &at.call.Summary, *at.call.labels)
		}
	}
	for _, c := range i.set.Calls {
		if at, known := waiting[c.Key]; known && c.HasInput {
			origins[c], at.site.tookBack = at.site, true
			delete(waiting, c.Key)
		}
	}
	for _, t := range targets {
		t.ledger.Waiting = slices.DeleteFunc(t.ledger.Waiting, func(c waitingCall) bool { return waiting[c.Key].site == nil })
	}
	return origins
}

// heirs maps each site that only stood in for calls without messages, and has none left, to the site that got the most of them.
func (i *Imported) heirs(targets []*target) map[string]string {
	gained := map[string]map[string]int{}
	for _, t := range targets {
		if t.tookBack && t.Provisional && t.FileHint == "" && len(t.fresh)+t.ledger.len() == 0 {
			gained[t.ID] = map[string]int{}
		}
	}
	if len(gained) == 0 {
		return nil
	}
	for _, t := range targets {
		for _, c := range t.fresh {
			if from := i.origins[c]; from != nil && gained[from.ID] != nil {
				gained[from.ID][t.ID]++
			}
		}
	}
	heirs := map[string]string{}
	for id, counts := range gained {
		if len(counts) > 0 {
			heirs[id] = commonestFirst(counts)[0]
		}
	}
	return heirs
}

// dissolve merges each site into its heir, which so gets the graders and rows that people gave it, and nothing that was observed.
func dissolve(tx *bundle.Tx, heirs map[string]string) error {
	if len(heirs) == 0 {
		return nil
	}
	b, err := tx.Load()
	if err != nil {
		return err
	}
	for _, site := range b.Sites {
		fed := len(site.Feeds)
		site.Feeds = slices.DeleteFunc(site.Feeds, func(feed bundle.Feed) bool { return heirs[feed.CallSiteID] != "" })
		if heirs[site.ID] != "" {
			site.Telemetry, site.ExpectedSpans, site.DefaultGradeMode = bundle.Telemetry{DatasetPath: site.DatasetPath}, nil, ""
		} else if fed == len(site.Feeds) {
			continue
		}
		if err := put(tx, site); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(heirs)) {
		if err := tx.MoveSite(b, id, heirs[id]); err != nil {
			return err
		}
	}
	return nil
}
