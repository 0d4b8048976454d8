package bundle

import (
	"slices"
	"strings"
)

// Site is one combination of intent, prompt and output schema that makes a model run.
type Site struct {
	Origin           `yaml:"-" json:"-"`
	ID               string         `yaml:"id" json:"id"`
	UseCase          string         `yaml:"use_case" json:"use_case"`
	Invocation       string         `yaml:"invocation" json:"invocation,omitempty"`
	Provider         string         `yaml:"provider" json:"provider,omitempty"`
	Model            string         `yaml:"model" json:"model"`
	SystemPrompt     string         `yaml:"system_prompt" json:"system_prompt"`
	SampleCount      int            `yaml:"sample_count" json:"sample_count"`
	FileHint         string         `yaml:"file_hint" json:"file_hint,omitempty"`
	LineHint         int            `yaml:"line_hint" json:"line_hint,omitempty"`
	SurroundingCode  string         `yaml:"surrounding_code" json:"surrounding_code,omitempty"`
	ExpectedSpans    []ExpectedSpan `yaml:"expected_spans" json:"expected_spans,omitempty"`
	DiscoveredAt     string         `yaml:"discovered_at" json:"discovered_at,omitempty"`
	DefaultGradeMode string         `yaml:"default_grade_mode" json:"default_grade_mode,omitempty"`

	Telemetry `yaml:",inline"`
	Scanned   `yaml:",inline"`

	Fit Fit `yaml:"ready_made" json:"ready_made,omitzero"`

	// From the site's analysis.
	Shape           string       `yaml:"shape" json:"shape,omitempty"`
	ShapeConfidence string       `yaml:"shape_confidence" json:"shape_confidence,omitempty"`
	Intent          string       `yaml:"intent" json:"intent,omitempty"`
	Constraints     []Constraint `yaml:"constraints" json:"constraints,omitempty"`
	ProductBugs     []ProductBug `yaml:"product_bugs" json:"product_bugs,omitempty"`
	Shares          []Share      `yaml:"shares" json:"shares,omitempty"`
	// CoverageNote says why the site has fewer failure modes than the minimum.
	CoverageNote string `yaml:"coverage_note" json:"coverage_note,omitempty"`
	// Skipped marks a site that the user chose not to have analysed.
	Skipped bool `yaml:"skipped" json:"skipped,omitempty"`
}

// Analysed reports whether the site's failure modes have been looked for.
func (s *Site) Analysed() bool { return s.Shape != "" }

// Excused reports whether the site gives a reason for falling short of the coverage minimums.
func (s *Site) Excused() bool { return strings.TrimSpace(s.CoverageNote) != "" }

// NeedsDimension reports whether the site's output is a matter of judgment, and so must be scored.
func (s *Site) NeedsDimension() bool { return slices.Contains(JudgmentShapes, s.Shape) }

// ExpectedSpan says how to recognise the site in telemetry.
type ExpectedSpan struct {
	MatchField   string `yaml:"match_field" json:"match_field"`
	MatchPattern string `yaml:"match_pattern" json:"match_pattern"`
	Kind         string `yaml:"kind" json:"kind"`
	Source       string `yaml:"source" json:"source,omitempty"`
	Confidence   string `yaml:"confidence" json:"confidence,omitempty"`
}

// Constraint is a rule that the site's output is meant to follow.
type Constraint struct {
	Kind        string `yaml:"kind" json:"kind"`
	Description string `yaml:"description" json:"description"`
	Enforcement string `yaml:"enforcement" json:"enforcement"`
	// Harmless says why a breach does not matter, if it does not.
	Harmless string `yaml:"harmless" json:"harmless,omitempty"`
}

// ProductBug is a fault in the product's own code: something to fix, not to grade.
type ProductBug struct {
	Summary  string   `yaml:"summary" json:"summary"`
	Evidence []string `yaml:"evidence" json:"evidence"`
	Fix      string   `yaml:"fix" json:"fix,omitempty"`
}

// Chain is a run of sites in which one's output reaches the next.
type Chain struct {
	Origin          `yaml:"-" json:"-"`
	ID              string   `yaml:"id" json:"id"`
	Name            string   `yaml:"name" json:"name"`
	CallSiteIDs     []string `yaml:"call_site_ids" json:"call_site_ids"`
	DetectionMethod string   `yaml:"detection_method" json:"detection_method"`
	Confidence      string   `yaml:"confidence" json:"confidence"`
	Rationale       string   `yaml:"rationale" json:"rationale"`
	EnsembleSpanIDs []string `yaml:"ensemble_span_ids" json:"ensemble_span_ids,omitempty"`
	CoverageNote    string   `yaml:"coverage_note" json:"coverage_note,omitempty"`
}

// Excused reports whether the chain gives a reason for falling short of the coverage minimum.
func (c *Chain) Excused() bool { return strings.TrimSpace(c.CoverageNote) != "" }
