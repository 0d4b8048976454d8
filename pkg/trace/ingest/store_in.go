package ingest

import (
	"os"
	"time"

	"evals/pkg/base/words"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/telemetry"
)

// StoreIn is Store for the bundle in dir, which it makes if need be. Input that adds nothing to any site is refused.
func (i *Imported) StoreIn(dir string, now time.Time) (result *Result, err error) {
	if _, err := os.Stat(dir); err != nil {
		if err := i.StandsAlone(); err != nil {
			return nil, err
		}
	}
	err = bundle.Create(dir, func(tx *bundle.Tx) error {
		tx.Now = now
		if result, err = i.Store(tx); err == nil && result.LLMCalls == 0 && result.MatchedSpanNames == 0 && len(result.UnmatchedSpanNames) > 0 {
			return telemetry.BadInput("%s, but none is the id, function or expected span of a site: %s", OnlyNames, words.FirstOf(result.UnmatchedSpanNames, 10))
		}
		return err
	})
	return result, err
}
