package rows

import (
	"cmp"
	"errors"
	"fmt"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/trace/ingest"
)

var errEnough = errors.New("the reader has had enough")

// traces yields the calls in telemetry, each bound to the site that made it.
func (f Files) traces(paths []string, yield func(*Item, error) bool) {
	imported, err := ingest.Open(paths, ingest.Options{Stdin: f.Stdin, Refuse: refusePlain})
	if err != nil {
		yield(nil, err)
		return
	}
	defer imported.Close()
	set := imported.Set()
	if set.Len() == 0 {
		yield(nil, fmt.Errorf("%s\nOr give plain rows: JSON Lines or CSV with call_site_id, input and output", redact.Text(set.Explain())))
		return
	}
	for i := range set.SkippedCount {
		item := &Item{Skip: "could not be read", Unreadable: true}
		if i < len(set.Skipped) {
			item.Skip = set.Skipped[i].String()
		}
		if !yield(item, nil) {
			return
		}
	}
	for range set.UnknownRecords() { // shown, but no cause for doubt: an application's own log lines are such
		if !yield(&Item{Skip: "it is JSON of no known layout"}, nil) {
			return
		}
	}
	for _, name := range set.UnknownFiles() {
		if !yield(&Item{Skip: name + ": holds neither traces nor rows", Unreadable: true}, nil) {
			return
		}
	}
	// Among traces, a table with other columns would pass for a list of span names.
	if len(set.Names) > 0 && !yield(&Item{Skip: fmt.Sprintf("a file with the line %.200q holds neither traces nor rows", set.Names[0].Name), Unreadable: true}, nil) {
		return
	}
	err = imported.Each(f.Bundle, func(c *llm.Call, site *bundle.Site) error {
		item := Recorded(c)
		switch {
		case site != nil:
			item.CallSiteID = site.ID
		case item.Saved && f.Site != "" && c.System == "" && c.TaggedSite == "":
			item.CallSiteID = f.Site
		default:
			item.CallSiteID, item.Hint = "", fmt.Sprintf("%.500s", cmp.Or(c.TaggedSite, c.SiteName, c.System, c.SpanName, "no system prompt"))
		}
		if !yield(item, nil) {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		yield(nil, err)
	}
}
