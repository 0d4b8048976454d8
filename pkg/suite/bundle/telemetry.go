package bundle

// Telemetry is the part of a site that comes from traces.
type Telemetry struct {
	SourceSpans []SourceSpan `yaml:"source_spans" json:"source_spans,omitempty"`
	DatasetPath string       `yaml:"dataset_path" json:"dataset_path,omitempty"`
	Observed    *Observed    `yaml:"observed" json:"observed,omitempty"`
	// ObservedPrompt is the template learned from traces. It outlasts a rewrite of system_prompt.
	ObservedPrompt string `yaml:"observed_prompt" json:"observed_prompt,omitempty"`
	// OtherPrompts are the templates of the sites that were merged into this one, whose calls it goes on matching.
	OtherPrompts []string `yaml:"other_prompts" json:"other_prompts,omitempty"`
	// ObservedNames are the names that the application gave the calls or the spans around them, the commonest first.
	ObservedNames []string `yaml:"observed_names" json:"observed_names,omitempty"`
	// ObservedCode are the places in the source that spans named, the commonest first.
	ObservedCode []CodeLocation `yaml:"observed_code" json:"observed_code,omitempty"`
	// Feeds lists the sites that ran after this one within a trace.
	Feeds []Feed `yaml:"feeds" json:"feeds,omitempty"`
	// EnsembleSpanIDs is one set of sibling calls that were given the same input.
	EnsembleSpanIDs []string `yaml:"ensemble_span_ids" json:"ensemble_span_ids,omitempty"`
	// ImportedAs has the ids that ingest would give the site's calls, by which it finds the site again after a rename.
	ImportedAs []string `yaml:"imported_as" json:"imported_as,omitempty"`
	// Ledgers are files under LedgersDir. Their names mean nothing, so they stay put when the site is renamed.
	Ledgers []string `yaml:"ledgers" json:"ledgers,omitempty"`
}

// CodeLocation is a place in the source, as the traced process saw it: File may be absolute.
type CodeLocation struct {
	File     string `yaml:"file" json:"file,omitempty"`
	Line     int    `yaml:"line" json:"line,omitempty"`
	Function string `yaml:"function" json:"function,omitempty"`
}

// Feed is evidence for a chain from the site that holds it to CallSiteID.
type Feed struct {
	CallSiteID string `yaml:"call_site_id" json:"call_site_id"`
	// Traces counts the traces in which the other site was called after this one.
	Traces int `yaml:"traces" json:"traces"`
	// Of Checked such traces, Carried had this site's output inside the other's input.
	Checked int `yaml:"checked" json:"checked"`
	Carried int `yaml:"carried" json:"carried"`
	// ExampleTrace is a carried one if there is any.
	ExampleTrace string `yaml:"example_trace" json:"example_trace"`
}

// renameFed makes Feeds follow another site's change of id, and reports whether any named it.
func (t *Telemetry) renameFed(from, to string) (changed bool) {
	for i := range t.Feeds {
		if t.Feeds[i].CallSiteID == from {
			t.Feeds[i].CallSiteID, changed = to, true
		}
	}
	return changed
}

// SourceSpan names a span that was sampled into the site's dataset.
type SourceSpan struct {
	TraceID      string `yaml:"trace_id" json:"trace_id"`
	SpanID       string `yaml:"span_id" json:"span_id"`
	ParentSpanID string `yaml:"parent_span_id" json:"parent_span_id,omitempty"`
	ServiceName  string `yaml:"service_name" json:"service_name,omitempty"`
	Timestamp    string `yaml:"timestamp" json:"timestamp,omitempty"`
}

// Observed holds figures from telemetry. A nil figure is unknown. The cost is the mean of one call.
type Observed struct {
	FirstSeen       string   `yaml:"first_seen" json:"first_seen,omitempty"`
	LastSeen        string   `yaml:"last_seen" json:"last_seen,omitempty"`
	ErrorRate       *float64 `yaml:"error_rate" json:"error_rate"`
	RefusalRate     *float64 `yaml:"refusal_rate" json:"refusal_rate"`
	CostEstimateUSD *float64 `yaml:"cost_estimate_usd" json:"cost_estimate_usd"`
	P50LatencyMS    *int     `yaml:"p50_latency_ms" json:"p50_latency_ms"`
	P95LatencyMS    *int     `yaml:"p95_latency_ms" json:"p95_latency_ms"`
	P50TokensIn     *int     `yaml:"p50_tokens_in" json:"p50_tokens_in"`
	P95TokensIn     *int     `yaml:"p95_tokens_in" json:"p95_tokens_in"`
	P95TokensOut    *int     `yaml:"p95_tokens_out" json:"p95_tokens_out"`
	RedactionState  string   `yaml:"redaction_state" json:"redaction_state,omitempty"`
}
