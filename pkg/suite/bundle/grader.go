package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"evals/pkg/base/yamldoc"
	"evals/pkg/llm"
)

// Grader decides one failure mode, or scores one dimension.
type Grader struct {
	Origin             `yaml:"-" json:"-"`
	ID                 string `yaml:"id" json:"id"`
	Scope              string `yaml:"scope" json:"scope"`
	FailureModeID      string `yaml:"failure_mode_id" json:"failure_mode_id,omitempty"`
	QualityDimensionID string `yaml:"quality_dimension_id" json:"quality_dimension_id,omitempty"`
	CallSiteID         string `yaml:"call_site_id" json:"call_site_id"`
	ChainID            string `yaml:"chain_id" json:"chain_id"`
	Name               string `yaml:"name" json:"name"`
	Kind               string `yaml:"kind" json:"kind"`
	// Disabled holds the reason for which a person retired the grader.
	Disabled string `yaml:"disabled" json:"disabled,omitempty"`

	BodySource         string            `yaml:"_body_source" json:"_body_source,omitempty"`
	AppliesWhen        string            `yaml:"applies_when" json:"applies_when,omitempty"`
	JudgePrompt        string            `yaml:"judge_prompt" json:"judge_prompt,omitempty"`
	Rubric             string            `yaml:"rubric" json:"rubric,omitempty"`
	DeterministicCheck string            `yaml:"deterministic_check" json:"deterministic_check,omitempty"`
	CheckWhen          string            `yaml:"check_when" json:"check_when,omitempty"`
	Check              string            `yaml:"check" json:"check,omitempty"`
	OutputSchema       any               `yaml:"output_schema" json:"output_schema,omitempty"`
	ExecutionSpec      string            `yaml:"execution_spec" json:"execution_spec,omitempty"`
	Command            []string          `yaml:"command" json:"command,omitempty"`
	AgentSpec          map[string]any    `yaml:"agent_spec" json:"agent_spec,omitempty"`
	ScoreScale         *ScoreScale       `yaml:"score_scale" json:"score_scale,omitempty"`
	RubricLevels       map[string]string `yaml:"rubric_levels" json:"rubric_levels,omitempty"`
	Examples           []Example         `yaml:"examples" json:"examples,omitempty"`

	Confidence      string       `yaml:"confidence" json:"confidence"`
	Rationale       string       `yaml:"rationale" json:"rationale"`
	TaxonomyNodeID  string       `yaml:"taxonomy_node_id" json:"taxonomy_node_id,omitempty"`
	BlockOnFail     *bool        `yaml:"block_on_fail" json:"block_on_fail"`
	PackIDs         []string     `yaml:"pack_ids" json:"pack_ids,omitempty"`
	DatasetRefs     []DatasetRef `yaml:"dataset_refs" json:"dataset_refs,omitempty"`
	Meta            *GraderMeta  `yaml:"_meta" json:"_meta,omitempty"`
	ValidationError string       `yaml:"_validation_error" json:"_validation_error,omitempty"`

	// Case is set on a grader that stands for what one case expects. Such a grader has no file.
	Case string `yaml:"-" json:"-"`
	// Hash is that of the file as it was read.
	Hash string `yaml:"-" json:"-"`
	// LoadError is set when the file could not be read as a mapping. ID then comes from its path.
	LoadError error `yaml:"-" json:"-"`
}

// Example is a row with the verdict that the grader must give it: pass, fail or not_applicable.
type Example struct {
	llm.Row `yaml:",inline"`
	Verdict Verdict `yaml:"verdict" json:"verdict"`
	Note    string  `yaml:"note" json:"note,omitempty"`
}

// ScoreScale is the inclusive range of a score.
type ScoreScale struct {
	Min int `yaml:"min" json:"min"`
	Max int `yaml:"max" json:"max"`
}

// DatasetRef points at a span, a place in the source, or a dataset.
type DatasetRef struct {
	TraceID   string `yaml:"trace_id" json:"trace_id,omitempty"`
	SpanID    string `yaml:"span_id" json:"span_id,omitempty"`
	File      string `yaml:"file" json:"file,omitempty"`
	JSONLPath string `yaml:"jsonl_path" json:"jsonl_path,omitempty"`
	Label     string `yaml:"label" json:"label,omitempty"`
}

// GraderMeta says who wrote a grader, and what a later run must leave alone.
type GraderMeta struct {
	Author                string   `yaml:"author" json:"author"`
	SynthesizedAt         string   `yaml:"synthesized_at" json:"synthesized_at"`
	SynthInputsDigest     string   `yaml:"synth_inputs_digest" json:"synth_inputs_digest"`
	AuthorContractVersion int      `yaml:"author_contract_version" json:"author_contract_version,omitempty"`
	LockedFields          []string `yaml:"locked_fields" json:"locked_fields,omitempty"`
	HumanEdited           bool     `yaml:"human_edited" json:"human_edited,omitempty"`
	MaterializedAt        string   `yaml:"materialized_at" json:"materialized_at,omitempty"`
	BodyDigest            string   `yaml:"body_digest" json:"body_digest,omitempty"`
}

// Owner is the id of the chain or site that the grader belongs to.
func (g *Grader) Owner() string {
	if g.Scope == ScopeChain {
		return g.ChainID
	}
	return g.CallSiteID
}

// HasCheck reports whether the grader can be decided by code.
func (g *Grader) HasCheck() bool { return g.Check != "" || g.OutputSchema != nil }

// Frozen reports whether synthesis must never replace the grader, even when forced.
func (g *Grader) Frozen() bool {
	return g.BodySource == BodyMaterialized || g.BodySource == BodyHuman || g.Disabled != ""
}

// DeclaresEdit reports whether the grader itself explains a difference from the lock.
func (g *Grader) DeclaresEdit() bool {
	return g.Disabled != "" || g.Meta != nil && (g.Meta.HumanEdited || len(g.Meta.LockedFields) > 0)
}

// Waived reports whether the grader was kept although it failed validation.
func (g *Grader) Waived() bool {
	return yamldoc.IsText(yamldoc.Get(g.Node, "_validation_error")) || g.Node == nil && g.ValidationError != ""
}

// BodyDigest is the platform's digest of the judge's body, which ignores outer white space.
func (g *Grader) BodyDigest() string {
	body := g.JudgePrompt
	if strings.TrimSpace(g.Rubric) != "" {
		body += "\n" + g.Rubric
	}
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		// The platform counts the separators U+001C to U+001F as white space.
		lines[i] = strings.TrimRightFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f })
	}
	sum := sha256.Sum256([]byte(strings.Trim(strings.Join(lines, "\n"), "\n")))
	return hex.EncodeToString(sum[:])
}

// Verdict is what a grader, or a person, made of one row.
type Verdict string

// The verdicts. Only a score grader gives Scored, and only a person Unsure.
const (
	Pass          Verdict = "pass"
	Fail          Verdict = "fail"
	NotApplicable Verdict = "not_applicable"
	Errored       Verdict = "error"
	NotRun        Verdict = "not_run"
	Scored        Verdict = "scored"
	Unsure        Verdict = "unsure"
)

// Letter stands for the verdict in a baseline.
func (v Verdict) Letter() byte {
	if v == NotRun {
		return '-'
	}
	return v[0]
}

// Outcome is one grader's answer on one row, whether a check, a judge or a command gave it.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Score   int     `json:"score,omitzero"`
	Reason  string  `json:"reason"`
	// Quote has the words that a judge found at fault, as they stand in the redacted row.
	Quote string `json:"quote,omitempty"`
}
