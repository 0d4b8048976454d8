id: investigate_website_bug::cause_specificity::grader
scope: single_call
quality_dimension_id: investigate_website_bug::cause_specificity
call_site_id: investigate_website_bug
chain_id: null
name: Cause specificity
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Restates the complaint
  "2": Only an area of the site
  "3": File and a vague cause
  "4": File and mechanism
  "5": File, function or line, and the mechanism that gives the symptom
confidence: medium
rationale: Engineers get only this note.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/investigate_website_bug.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "7206ced9ec5a421f"
  author_contract_version: 8
