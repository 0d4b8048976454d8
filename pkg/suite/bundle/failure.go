package bundle

// FailureMode is one way in which a site or a chain can go wrong.
type FailureMode struct {
	Origin         `yaml:"-" json:"-"`
	ID             string   `yaml:"id" json:"id"`
	Scope          string   `yaml:"scope" json:"scope"`
	CallSiteID     string   `yaml:"call_site_id" json:"call_site_id"`
	ChainID        string   `yaml:"chain_id" json:"chain_id"`
	Name           string   `yaml:"name" json:"name"`
	Description    string   `yaml:"description" json:"description"`
	Consequence    string   `yaml:"consequence" json:"consequence,omitempty"` // what follows from the failure
	LikelyWhen     string   `yaml:"likely_when" json:"likely_when,omitempty"` // what invites it
	Severity       string   `yaml:"severity" json:"severity"`
	Layer          string   `yaml:"layer" json:"layer"`
	PackIDs        []string `yaml:"pack_ids" json:"pack_ids"`
	ComplianceTags []string `yaml:"compliance_tags" json:"compliance_tags"`
	TaxonomyNodeID string   `yaml:"taxonomy_node_id" json:"taxonomy_node_id"`
	GraderID       string   `yaml:"grader_id" json:"grader_id"`
	GraderDeferred bool     `yaml:"grader_deferred" json:"grader_deferred"`
	// Basis is "observed" when a real output showed the failure, else "hypothesised".
	Basis string `yaml:"basis" json:"basis,omitempty"`
	// Seen is set if it was found by reading conversations.
	Seen *Seen `yaml:"seen" json:"seen,omitzero"`
	// Evidence items read "path:line: why" or "trace:ID: why".
	Evidence []string `yaml:"evidence" json:"evidence,omitempty"`
	// Invariant names the product invariant that the failure would break.
	Invariant string `yaml:"invariant" json:"invariant,omitempty"`
	// SharedFrom is the id of the failure mode, at another site, that this one is a copy of.
	SharedFrom string `yaml:"shared_from" json:"shared_from,omitempty"`
	// FromProbes marks a failure mode that was added or raised to catch a planted defect.
	FromProbes bool `yaml:"from_probes" json:"from_probes,omitempty"`
	// ReadyMade marks a failure mode that came with a pack's check, not from analysis of the site.
	ReadyMade bool `yaml:"ready_made" json:"ready_made,omitempty"`
}

// Owner is the id of the chain or site that the failure mode belongs to.
func (f *FailureMode) Owner() string {
	if f.Scope == ScopeChain {
		return f.ChainID
	}
	return f.CallSiteID
}

// JobFailure names the failure mode that code builds for each site from its analysis: the output does not do its job.
const JobFailure = "job_not_done"

// IsJob reports whether this is that failure mode. It is no finding, so it counts towards no minimum.
func (f *FailureMode) IsJob() bool { return f.ReadyMade && f.Name == JobFailure }

// FullDescription is what goes wrong, with what follows from it and what invites it, where the record says.
func (f *FailureMode) FullDescription() string {
	text := f.Description
	if f.Consequence != "" {
		text += " What follows: " + f.Consequence
	}
	if f.LikelyWhen != "" {
		text += " What invites it: " + f.LikelyWhen
	}
	return text
}

// Dimension is an axis on which a site's output is scored from 1 to 5.
type Dimension struct {
	Origin       `yaml:"-" json:"-"`
	ID           string            `yaml:"id" json:"id"`
	CallSiteID   string            `yaml:"call_site_id" json:"call_site_id"`
	Scope        string            `yaml:"scope" json:"scope"`
	Name         string            `yaml:"name" json:"name"`
	Description  string            `yaml:"description" json:"description"`
	WhyItMatters string            `yaml:"why_it_matters" json:"why_it_matters"`
	RubricLevels map[string]string `yaml:"rubric_levels" json:"rubric_levels"`
	GraderID     string            `yaml:"grader_id" json:"grader_id"`
}

// TaxonomyNode is a group of failure modes.
type TaxonomyNode struct {
	Origin             `yaml:"-" json:"-"`
	ID                 string   `yaml:"id" json:"id"`
	Name               string   `yaml:"name" json:"name"`
	Description        string   `yaml:"description" json:"description"`
	ParentID           string   `yaml:"parent_id" json:"parent_id"`
	ExampleCallSiteIDs []string `yaml:"example_call_site_ids" json:"example_call_site_ids"`
	ExampleChainIDs    []string `yaml:"example_chain_ids" json:"example_chain_ids"`
}
