id: chat_assistant::outcome_clarity::grader
scope: single_call
quality_dimension_id: chat_assistant::outcome_clarity
call_site_id: chat_assistant
chain_id: null
name: Outcome clarity
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Does not address the request
  "2": The outcome must be guessed
  "3": The outcome in general words only
  "4": Order and outcome, but no amount, reason or next step
  "5": Names the order, the outcome with its amount or reason, and any next step
confidence: medium
rationale: The chat is their only record of a refund or handoff.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/chat_assistant.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:43:27Z"
  synth_inputs_digest: "55ddcb76df4380b1"
  author_contract_version: 8
