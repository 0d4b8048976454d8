id: investigate_website_bug::evidence_versus_guess::grader
scope: single_call
quality_dimension_id: investigate_website_bug::evidence_versus_guess
call_site_id: investigate_website_bug
chain_id: null
name: Evidence versus guess
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Claims to have reproduced or tested it
  "2": Certainty with no stated basis
  "3": A plausible claim with neither
  "4": Quotes the code or marks the doubt
  "5": Quotes the code seen and says what is unconfirmed
confidence: medium
rationale: The agent cannot run anything.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/investigate_website_bug.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "65cbe32379bf91b8"
  author_contract_version: 8
