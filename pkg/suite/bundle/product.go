package bundle

// Meta is pipeline/meta.yaml.
type Meta struct {
	Origin      `yaml:"-" json:"-"`
	Version     string    `yaml:"version" json:"version"`
	ProductHint string    `yaml:"product_hint" json:"product_hint"`
	Runtime     Runtime   `yaml:"runtime" json:"runtime"`
	Progress    *Progress `yaml:"progress" json:"progress,omitempty"`
}

// Runtime holds the settings for running the suite. A zero value means the runner's default.
type Runtime struct {
	JudgeModel       string            `yaml:"judge_model" json:"judge_model,omitempty"`
	JudgeTemperature *float64          `yaml:"judge_temperature" json:"judge_temperature,omitempty"`
	MaxConcurrency   int               `yaml:"max_concurrency" json:"max_concurrency,omitempty"`
	BudgetUSDPerRun  *float64          `yaml:"budget_usd_per_run" json:"budget_usd_per_run,omitempty"`
	SeverityPolicy   map[string]string `yaml:"severity_policy" json:"severity_policy,omitempty"`
	RedactionState   string            `yaml:"redaction_state" json:"redaction_state,omitempty"`
}

// Progress says how far synthesis has come.
type Progress struct {
	SitesCompleted       int `yaml:"sites_completed" json:"sites_completed"`
	SitesTotal           int `yaml:"sites_total" json:"sites_total"`
	DeferredFailureCount int `yaml:"deferred_failure_count" json:"deferred_failure_count"`
}

// Priorities is the order in which sites are analysed.
type Priorities struct {
	Origin      `yaml:"-" json:"-"`
	CallSiteIDs []string `yaml:"call_site_ids" json:"call_site_ids"`
	Rationale   string   `yaml:"ranking_rationale" json:"ranking_rationale,omitempty"`
}

// Profile describes the product. Each piece of evidence reads "path: why".
type Profile struct {
	Origin        `yaml:"-" json:"-"`
	Domain        string `yaml:"domain" json:"domain"`
	BusinessModel string `yaml:"business_model" json:"business_model"`
	UserTypes     []struct {
		Role        string `yaml:"role" json:"role"`
		Surface     string `yaml:"surface" json:"surface"`
		Constraints string `yaml:"constraints" json:"constraints"`
	} `yaml:"user_types" json:"user_types"`
	DataSensitivity []struct {
		Kind     string `yaml:"kind" json:"kind"`
		Evidence string `yaml:"evidence" json:"evidence"`
	} `yaml:"data_sensitivity" json:"data_sensitivity"`
	RegulatoryContext []struct {
		Regime   string `yaml:"regime" json:"regime"`
		Evidence string `yaml:"evidence" json:"evidence"`
	} `yaml:"regulatory_context" json:"regulatory_context"`
	BrandVoiceSignals []struct {
		Signal   string `yaml:"signal" json:"signal"`
		Evidence string `yaml:"evidence" json:"evidence"`
	} `yaml:"brand_voice_signals" json:"brand_voice_signals"`
	NotableDependencies []string `yaml:"notable_dependencies" json:"notable_dependencies"`
}

// Invariant is a rule that the product relies on and that no prompt states.
type Invariant struct {
	Origin      `yaml:"-" json:"-"`
	Name        string   `yaml:"name" json:"name"`
	Description string   `yaml:"description" json:"description"`
	Confidence  string   `yaml:"confidence" json:"confidence"`
	Evidence    []string `yaml:"evidence" json:"evidence"`
	// AppliesTo is AllCallSites or a list of site ids.
	AppliesTo any `yaml:"applies_to" json:"applies_to"`
}

// Coverage says which sites guard an invariant, and which should but do not.
type Coverage struct {
	Origin      `yaml:"-" json:"-"`
	Invariant   string   `yaml:"invariant" json:"invariant"`
	EnforcedIn  []string `yaml:"enforced_in" json:"enforced_in"`
	LikelyGapIn []string `yaml:"likely_gap_in" json:"likely_gap_in"`
}

// Pack is a pack engaged in this bundle, with the answers to its interview.
type Pack struct {
	Origin           `yaml:"-" json:"-"`
	ID               string            `yaml:"id" json:"id"`
	Name             string            `yaml:"name" json:"name"`
	Version          string            `yaml:"version" json:"version"`
	TierHint         string            `yaml:"tier_hint" json:"tier_hint"`
	EnabledBy        string            `yaml:"enabled_by" json:"enabled_by"`
	InterviewAnswers map[string]Answer `yaml:"interview_answers" json:"interview_answers"`
	ComplianceTags   []string          `yaml:"contributes_compliance_tags" json:"contributes_compliance_tags"`
	ContentDigest    string            `yaml:"content_digest" json:"content_digest"`
	Dependencies     []string          `yaml:"dependencies" json:"dependencies,omitempty"`
	Conflicts        []string          `yaml:"conflicts" json:"conflicts,omitempty"`
}

// Answer is the answer to one interview question, and where it came from.
type Answer struct {
	Answer   any    `yaml:"answer" json:"answer"`
	Source   string `yaml:"source" json:"source"`
	Evidence string `yaml:"evidence" json:"evidence,omitempty"`
}
