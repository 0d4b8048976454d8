package bundle

// Telemetry is the part of a site that comes from traces.
type Telemetry struct {
	SourceSpans []SourceSpan `yaml:"source_spans" json:"source_spans,omitempty"`
	DatasetPath string       `yaml:"dataset_path" json:"dataset_path,omitempty"`
	Observed    *Observed    `yaml:"observed" json:"observed,omitempty"`
}

// SourceSpan names a span that was sampled into the site's dataset.
type SourceSpan struct {
	TraceID      string `yaml:"trace_id" json:"trace_id"`
	SpanID       string `yaml:"span_id" json:"span_id"`
	ParentSpanID string `yaml:"parent_span_id" json:"parent_span_id,omitempty"`
	ServiceName  string `yaml:"service_name" json:"service_name,omitempty"`
	Timestamp    string `yaml:"timestamp" json:"timestamp,omitempty"`
}

// Observed holds figures from telemetry. A nil figure is unknown.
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
