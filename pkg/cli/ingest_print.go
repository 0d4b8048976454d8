package cli

import (
	"fmt"
	"strings"
	"unicode"

	"evals/pkg/base/words"
	"evals/pkg/trace/ingest"
)

const namesShown = 10

func printIngest(env *Env, dir string, r *ingest.Result) {
	out := env.Stdout
	if r.LLMCalls > 0 {
		fmt.Fprintf(out, "%s at %s: %d failed%s.\n", words.Count(r.LLMCalls, "model call"), words.Count(len(r.CallSites), "call site"), r.Errors, ingestUsage(r))
	}
	for _, site := range r.CallSites {
		state := ""
		if site.Created {
			state = ", new"
		}
		fmt.Fprintf(out, "\n%s  %s (%s%s)\n", words.Line(site.ID), words.Line(site.UseCase), words.Count(site.Calls, "call"), state)
		fmt.Fprintf(out, "  %s\n", promptLine(site))
		for _, feed := range site.Feeds {
			fmt.Fprintf(out, "  followed by %s in %s", words.Line(feed.CallSiteID), words.Count(feed.Traces, "trace"))
			if feed.Checked > 0 {
				fmt.Fprintf(out, "; its output was passed on in %d of %d checked", feed.Carried, feed.Checked)
			}
			fmt.Fprintln(out)
		}
	}
	if r.LLMCalls > 0 {
		fmt.Fprintf(out, "\nAdded %s to %s; %d had been imported before.\n", words.Count(r.NewCalls, "call"), dir, r.LLMCalls-r.NewCalls)
	} else if r.MatchedSpanNames == 0 {
		fmt.Fprintln(out, "Nothing was added: these messages had been imported before, or lack their replies.")
	}
	if r.CompletedCalls > 0 {
		fmt.Fprintf(out, "Added the messages of %s that lacked them.\n", words.Count(r.CompletedCalls, "call"))
	}
	if len(r.OtherSpans) > 0 {
		var names []string
		for _, other := range r.OtherSpans {
			names = append(names, fmt.Sprintf("%s (%d)", other.Name, other.Spans))
		}
		fmt.Fprintf(out, "Spans with no model call in them: %s\n", words.FirstOf(names, namesShown))
	}
	if r.MatchedSpanNames > 0 {
		fmt.Fprintf(out, "Matched %s to call sites.\n", words.Count(r.MatchedSpanNames, "span name"))
	}
	if len(r.UnmatchedSpanNames) > 0 {
		fmt.Fprintf(out, "Span names that match no site: %s\n", words.FirstOf(r.UnmatchedSpanNames, namesShown))
	}
	for _, skip := range r.Skipped[:min(len(r.Skipped), namesShown)] {
		fmt.Fprintf(env.Stderr, "%s [skipped]\n", words.Line(skip.String()))
	}
	if r.SkippedCount > namesShown {
		fmt.Fprintf(env.Stderr, "%d more were skipped.\n", r.SkippedCount-namesShown)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(env.Stderr, "warning: %s\n", printable(warning))
	}
}

func ingestUsage(r *ingest.Result) (text string) {
	if r.InputTokens+r.OutputTokens > 0 {
		text = fmt.Sprintf(", %d tokens in, %d out", r.InputTokens, r.OutputTokens)
	}
	if r.CostUSD != nil {
		text += fmt.Sprintf(", $%.4f", *r.CostUSD)
	}
	return text
}

func promptLine(site ingest.SiteResult) string {
	const longest = 300
	switch prompt := words.Line(site.SystemPrompt); {
	case prompt != "":
		return words.Clip(prompt, longest)
	case site.CallsWithoutPrompt == site.Calls:
		return "(prompts were not captured)"
	}
	return "(no system prompt)"
}

// printable keeps text of several lines from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
