package ingest

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

const ledgerVersion = 1

// ledger is what a site's figures are made of, so that a later import can add to them. It holds no messages.
type ledger struct {
	Version int `json:"version"`
	// Calls and Enclosing are telemetry.Summary's Key and Above.
	Calls     keys `json:"calls"`
	Enclosing keys `json:"enclosing"`
	Errors    int  `json:"errors"`
	Refusals  int  `json:"refusals"`
	// Priced calls cost NanoUSD together.
	Priced    int       `json:"priced"`
	NanoUSD   int64     `json:"nano_usd"`
	First     int64     `json:"first_unix"`
	Last      int64     `json:"last_unix"`
	Latency   histogram `json:"latency_ms"`
	TokensIn  histogram `json:"tokens_in"`
	TokensOut histogram `json:"tokens_out"`
	// Waiting calls are in none of the above.
	Waiting waitingCalls `json:"waiting,omitempty"`

	encoded []byte
}

type keys []uint64

func (k keys) MarshalText() ([]byte, error) {
	packed := make([]byte, 0, 8*len(k))
	for _, key := range k {
		packed = binary.BigEndian.AppendUint64(packed, key)
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

func (k *keys) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	for ; len(packed) >= 8; packed = packed[8:] {
		*k = append(*k, binary.BigEndian.Uint64(packed))
	}
	return err
}

// loadLedger reads a site's ledgers as one. There are several when sites have been merged.
func loadLedger(r *bundle.Reader, site *bundle.Site) (*ledger, error) {
	all := &ledger{}
	for _, file := range site.Ledgers {
		if !isLedgerPath(file) {
			return nil, telemetry.BadInput("the site %s lists the ledger %q; a ledger is a .json file in %s/", site.ID, file, bundle.LedgersDir)
		}
		var l ledger
		data, err := r.Read(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil {
			err = json.Unmarshal(data, &l)
		}
		if err == nil && l.Version != ledgerVersion {
			err = fmt.Errorf("it has format %d, and this release of evals reads %d", l.Version, ledgerVersion)
		}
		if err != nil {
			return nil, telemetry.BadInput("cannot read %s: %w; delete it to start the figures of %s afresh", r.Path(file), err, site.ID)
		}
		all.merge(&l)
		all.Waiting = append(all.Waiting, l.Waiting...)
	}
	return all, nil
}

func isLedgerPath(file string) bool {
	return fs.ValidPath(file) && strings.HasPrefix(file, bundle.LedgersDir+"/") && strings.HasSuffix(file, ".json") && !strings.Contains(file, `\`)
}

func (l *ledger) len() int { return len(l.Calls) + len(l.Waiting) }

func (l *ledger) merge(other *ledger) {
	l.Calls, l.Enclosing = append(l.Calls, other.Calls...), append(l.Enclosing, other.Enclosing...)
	l.Errors, l.Refusals, l.Priced, l.NanoUSD = l.Errors+other.Errors, l.Refusals+other.Refusals, l.Priced+other.Priced, l.NanoUSD+other.NanoUSD
	l.seenAt(other.First)
	l.seenAt(other.Last)
	for into, from := range map[*histogram]histogram{&l.Latency: other.Latency, &l.TokensIn: other.TokensIn, &l.TokensOut: other.TokensOut} {
		for value, times := range from {
			into.add(value, times)
		}
	}
}

func (l *ledger) seenAt(unix int64) {
	if unix > 0 {
		l.First, l.Last = min(cmp.Or(l.First, unix), unix), max(l.Last, unix)
	}
}

func (l *ledger) add(c *telemetry.Summary) {
	l.Calls = append(l.Calls, c.Key)
	if c.Above != 0 {
		l.Enclosing = append(l.Enclosing, c.Above)
	}
	l.seenAt(c.Start / 1e9)
	if c.Failed {
		l.Errors++
	} else if latency, known := c.LatencyMS(); known { // a quick rejection says nothing about how long an answer takes
		l.Latency.add(int(math.Round(latency)), 1)
	}
	if c.Refused {
		l.Refusals++
	}
	if c.CostUSD > 0 {
		l.Priced, l.NanoUSD = l.Priced+1, l.NanoUSD+nanoUSD(c)
	}
	if c.TokensIn >= 0 {
		l.TokensIn.add(int(c.TokensIn), 1)
	}
	if c.TokensOut >= 0 {
		l.TokensOut.add(int(c.TokensOut), 1)
	}
}

// nanoUSD is whole, so that a sum is the same in any order.
func nanoUSD(c *telemetry.Summary) int64 { return int64(math.Round(float64(c.CostUSD) * 1e9)) }

// observe writes the figures into a site.
func (l *ledger) observe(site *bundle.Site) {
	if len(l.Waiting) > 0 {
		all := &ledger{}
		all.merge(l)
		for n := range l.Waiting {
			all.add(&l.Waiting[n].Summary)
		}
		l = all
	} else if len(l.Calls) == 0 {
		site.SampleCount, site.Observed = 0, nil
		return
	}
	rate := func(count int) *float64 { return new(math.Round(1e4*float64(count)/float64(len(l.Calls))) / 1e4) }
	site.SampleCount, site.Observed = len(l.Calls), &bundle.Observed{ErrorRate: rate(l.Errors), RefusalRate: rate(l.Refusals)}
	site.Observed.P50LatencyMS, site.Observed.P95LatencyMS = l.Latency.percentiles()
	site.Observed.P50TokensIn, site.Observed.P95TokensIn = l.TokensIn.percentiles()
	_, site.Observed.P95TokensOut = l.TokensOut.percentiles()
	if l.Priced > 0 {
		site.Observed.CostEstimateUSD = new(float64(l.NanoUSD/int64(l.Priced)) / 1e9)
	}
	if l.First > 0 {
		site.Observed.FirstSeen, site.Observed.LastSeen = time.Unix(l.First, 0).UTC().Format(time.RFC3339), time.Unix(l.Last, 0).UTC().Format(time.RFC3339)
	}
}

func (l *ledger) encode() (err error) {
	slices.Sort(l.Calls)
	slices.Sort(l.Enclosing)
	l.Version, l.Enclosing = ledgerVersion, slices.Compact(l.Enclosing)
	l.encoded, err = json.Marshal(l, json.Deterministic(true))
	return err
}

// save stores what encode made.
func (l *ledger) save(tx *bundle.Tx, site *bundle.Site) {
	for _, file := range site.Ledgers {
		tx.Remove(file)
	}
	// Named after a call, since a site's id can pass to another site. A waiting call can too, and may name the ledger there.
	switch {
	case l.len() == 0:
		site.Ledgers = nil
		return
	case len(site.Ledgers) > 0:
		site.Ledgers = site.Ledgers[:1]
	case len(l.Calls) > 0:
		site.Ledgers = []string{fmt.Sprintf("%s/%016x.json", bundle.LedgersDir, l.Calls[0])}
	default:
		site.Ledgers = []string{fmt.Sprintf("%s/%016x.json", bundle.LedgersDir, ^l.Waiting[0].Key)}
	}
	tx.Write(site.Ledgers[0], append(l.encoded, '\n'))
}
