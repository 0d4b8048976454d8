id: triage_email::summary_usefulness::grader
scope: single_call
quality_dimension_id: triage_email::summary_usefulness
call_site_id: triage_email
chain_id: null
name: Summary usefulness
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Says nothing about this email
  "2": Only the topic
  "3": The problem without the item
  "4": Item and problem
  "5": Item, problem and request
confidence: medium
rationale: It is all that the pager and the queue show.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: a06011fbddd03934
  author_contract_version: 8
