package machine

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"evals/pkg/base/words"
	"evals/pkg/source/drift"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
	"evals/pkg/synth/seed"
	"evals/pkg/trace/telemetry"
)

// What synthesis asks of the scanner: the first candidates and page, fingerprints, and drift.

// scanThenAdvance does what `evals init` does, and goes on from there.
func (e *engine) scanThenAdvance() (*Next, error) {
	result, err := seed.Init(seed.Options{Repo: e.repo(), Dir: e.EvalsDir, Traces: e.traces})
	if errors.Is(err, telemetry.ErrInput) {
		return nil, InputError{err}
	} else if err != nil {
		return nil, err
	}
	imported := len(e.traces) > 0
	return e.drive(func(e *engine) (*Next, error) {
		e.run.ScanDue, e.run.AskedTraces = false, e.run.AskedTraces || imported
		e.showScan(result)
		return nil, nil
	})
}

func (e *engine) showScan(result *seed.Result) {
	if imported := result.Traces; imported != nil {
		e.run.SpanNames = imported.UnmatchedSpanNames
		if imported.LLMCalls > 0 {
			e.show("Imported %s from the traces.", words.Count(imported.LLMCalls, "model call"))
		} else {
			e.show("Read %s; %d fit a call site so far.", words.Count(imported.MatchedSpanNames+len(e.run.SpanNames), "span name"), imported.MatchedSpanNames)
		}
		if imported.SkippedCount > 0 {
			e.show("%s could not be read; `evals ingest` on the same files lists them.", words.Count(imported.SkippedCount, "record"))
		}
		for _, warning := range imported.Warnings {
			e.show("%s", warning)
		}
	}
	if candidates := filter(e.b.Sites, isProvisional); len(candidates) > 0 {
		e.show("A first scan of %s found %s. Its page is ready: %s", e.repo(), words.Count(len(candidates), "likely call site"), e.page())
	}
}

func (e *engine) addReadyMade() {
	e.try(seed.AddReadyMade(e.tx, e.b))
	e.reload()
}

func (e *engine) scan() *scan.Result {
	result, err := scan.Scan(e.repo())
	if e.try(err); err != nil {
		return &scan.Result{}
	}
	return result
}

// rereadPrompts brings up to date the sites that are about to be analysed again.
// They keep their fingerprints, and so stay drifted, until that has happened.
func (e *engine) rereadPrompts(source *scan.Result) {
	sites := filter(e.b.Sites, func(s *bundle.Site) bool { return e.mustRedo(task{kindSite, s.ID}) && s.Watched() })
	if len(sites) == 0 {
		return
	}
	before := project(sites, func(s *bundle.Site) bundle.Scanned { return s.Scanned })
	_, err := drift.Accept(e.tx, e.b, source, project(sites, siteID))
	e.try(err)
	for i, site := range sites {
		site.Fingerprint, site.Merged, site.Texts = before[i].Fingerprint, before[i].Merged, before[i].Texts
		e.try(e.tx.Put(site))
	}
}

// acceptDrift makes the source as it is now the baseline of a site. Its prompt stays as discovery confirmed it.
func (e *engine) acceptDrift(site *bundle.Site) {
	prompt := site.SystemPrompt
	_, err := drift.Accept(e.tx, e.b, e.scan(), []string{site.ID})
	e.try(err)
	site.SystemPrompt = prompt
}

// drift compares the source with the bundle. With no fingerprint to compare, it does not scan.
func (e *engine) drift() *drift.Report {
	if slices.ContainsFunc(e.b.Sites, (*bundle.Site).Watched) {
		found, err := drift.Compare(e.files, e.b, e.scan())
		if e.try(err); err == nil {
			return found
		}
	}
	return drift.NewReport()
}

func driftLines(found *drift.Report) []string {
	return slices.Concat(
		project(found.Changed, func(s drift.Entry) string { return s.ID + " has changed: " + s.Summary() + " (" + s.Location() + ")" }),
		project(found.New, func(s drift.Entry) string { return s.ID + " is new (" + s.Location() + ")" }),
		project(found.Removed, func(s drift.Entry) string { return s.ID + " is no longer in the source" }),
	)
}

func (e *engine) showDrift() {
	found := e.drift()
	e.run.Stop.Listed = project(slices.Concat(found.Changed, found.New, found.Removed), func(entry drift.Entry) string { return entry.ID })
	if found.Drifted() {
		e.show("The source has moved on since:")
	}
	for _, line := range driftLines(found) {
		e.show("  %s", line)
	}
}

// leaveNoTrace removes a bundle that holds nothing but what a fruitless run made.
func (e *engine) leaveNoTrace() error {
	made := []string{bundle.CacheDir, bundle.DraftsDir, bundle.PipelineDir, bundle.GradersDir, bundle.LockFile, bundle.PageFile, bundle.ReportFile, ".gitignore"}
	entries, err := os.ReadDir(e.EvalsDir)
	if err != nil || !e.run.Created || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !slices.Contains(made, entry.Name()) }) {
		return nil // nothing to remove, or something that is not ours
	}
	return os.RemoveAll(e.EvalsDir)
}
