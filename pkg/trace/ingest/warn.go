package ingest

import (
	"fmt"
	"time"

	"evals/pkg/base/words"
)

func (i *Imported) warn(r *Result, now time.Time) {
	const staleDays, dominantPercent = 90, 70
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	if r.CallsWithoutPrompt > 0 {
		warn("Prompts were not captured for %d of %d calls, so those were grouped by name and model. To capture them, switch on message content "+
			"in your instrumentation (for OpenTelemetry: OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT) and import its log records too.",
			r.CallsWithoutPrompt, r.LLMCalls)
	}
	if i.strays > 0 {
		warn("Log records hold the messages of %s whose span has not been imported. Give them again with it, or after it.", words.Count(i.strays, "call"))
	}
	if r.CallsWithoutUsage > 0 {
		warn("Token usage was not recorded for %d of %d calls, so the totals leave those out.", r.CallsWithoutUsage, r.LLMCalls)
	}
	newest, blanked, untimed, cut := int64(0), 0, 0, 0
	for _, c := range i.set.Calls {
		if newest = max(newest, c.Start); c.Prompt == blankedPrompt {
			blanked++
		}
		if c.Start <= 0 {
			untimed++
		}
		if c.Cut {
			cut++
		}
	}
	if cut > 0 {
		warn("The exporter had shortened the text of %d of %d calls, so those are counted but not kept as rows. "+
			"Raise its limit (for OpenTelemetry: OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT), or export OTLP in place of console output.", cut, r.LLMCalls)
	}
	if untimed > 0 {
		warn("%d of %d calls have no start time in ISO 8601 or since 1970, so their latency is unknown.", untimed, r.LLMCalls)
	}
	if blanked > 0 {
		warn("The exporter had replaced the system prompt of %d of %d calls with a placeholder, so their sites cannot be told apart by it.", blanked, r.LLMCalls)
	}
	if len(r.CallSites) > 1 && 100*r.CallSites[0].Calls > dominantPercent*r.LLMCalls {
		warn("%s has %d%% of the calls, so the other sites' figures rest on less.", r.CallSites[0].ID, 100*r.CallSites[0].Calls/r.LLMCalls)
	}
	if days := int(now.Sub(time.Unix(0, newest)).Hours() / 24); newest > 0 && days > staleDays {
		warn("The newest call is %d days old. Check that the prompts are still these.", days)
	}
}
