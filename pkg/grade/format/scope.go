package format

import (
	"fmt"
	"slices"

	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// scope says what the run covered, and above all what it did not.
func scope(r *results.Run) []string {
	counts := r.Rows
	lines := []string{fmt.Sprintf("Read %s from %s.", words.Count(counts.Read, "row"), some(r.Sources, len(r.Sources)))}
	if r.Cases != nil {
		lines = slices.Concat(caseLines(r.Cases), replayLines(r), productLines(r.Cases))
	}
	lines = append(lines, unmatched(&counts)...)
	if r.Cases != nil && counts.Unmatched > 0 && r.Cases.Recording != "" {
		lines = append(lines, "A call is graded only at a site. For a new feature, evals ingest "+r.Cases.Recording+" adds one.")
	}
	lines = append(lines, skipped(&counts)...)
	if counts.SampledOut > 0 {
		lines = append(lines, words.Count(counts.SampledOut, "row")+" fell outside the sample.")
	}
	var blocking []string
	for _, g := range r.LeftOut {
		if g.Blocking {
			blocking = append(blocking, bundle.SubjectID(g.ID))
		}
	}
	if len(r.LeftOut) > 0 {
		lines = append(lines, "Left out by "+r.Selection+": "+gradersBlocking(len(r.LeftOut), blocking, true))
	}
	lines = append(lines, baselineLines(r)...)
	if r.Usage != nil {
		lines = append(lines, Usage(r.Judge, r.Usage))
	}
	return lines
}

// caseLines says what became of the cases. Those that went wrong in the same way share a line.
func caseLines(cases *results.Cases) []string {
	line := "Ran " + words.Count(cases.Count, "case")
	if cases.Repeat > 1 {
		line += fmt.Sprintf(", %d times each", cases.Repeat)
	}
	lines := []string{line + ". Captured " + words.Count(cases.Calls, "model call") + ". A grader counts each case once, by its worst verdict."}
	if cases.BoundByCase > 0 {
		lines = append(lines, words.Count(cases.BoundByCase, "call")+" had a prompt that matches no site, and went to the site that the cases point to.")
	}
	if ids := cases.Unreached; len(ids) > 0 {
		lines = append(lines, "No case reached "+some(ids, len(ids))+". In Claude Code, /evals:write-cases writes the missing cases.")
	}
	var causes, errors, flaky []string
	sharing := map[string][]string{}
	for _, e := range cases.Errors {
		if sharing[e.Reason] == nil {
			causes = append(causes, e.Reason)
		}
		if cases.Repeat > 1 {
			e.Case += fmt.Sprintf(" (%d of %d runs)", e.Runs, cases.Repeat)
		}
		sharing[e.Reason] = append(sharing[e.Reason], e.Case)
	}
	for _, cause := range causes {
		errors = append(errors, "Error in "+some(sharing[cause], len(sharing[cause]))+": "+cause)
	}
	for _, f := range cases.Flaky {
		flaky = append(flaky, fmt.Sprintf("Flaky: %s failed %s in %d of %d runs.", f.Case, bundle.SubjectID(f.Grader), f.Failed, f.Runs))
	}
	if cases.Repeat > 1 && len(flaky) == 0 {
		flaky = []string{"No verdict was flaky."}
	}
	lines = append(append(lines, firstFew(errors)...), firstFew(flaky)...)
	if cases.Recording != "" {
		lines = append(lines, "The calls are in "+cases.Recording+".")
	}
	return lines
}
