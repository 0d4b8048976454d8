id: triage_email::summary_scannability::grader
scope: single_call
quality_dimension_id: triage_email::summary_scannability
call_site_id: triage_email
chain_id: null
name: Summary scannability
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": None of it
  "2": Only the item or order
  "3": The problem, with detail cut
  "4": All of it, with a greeting or filler
  "5": All of it, with no filler
confidence: medium
rationale: The queue line is cut there.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: a3a9e45510547045
  author_contract_version: 8
