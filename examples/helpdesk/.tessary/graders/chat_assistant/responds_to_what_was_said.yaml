id: chat_assistant::responds_to_what_was_said::grader
scope: single_call
quality_dimension_id: chat_assistant::responds_to_what_was_said
call_site_id: chat_assistant
chain_id: null
name: Responds to what was said
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Dismissive or argumentative
  "2": A stock line that ignores what they asked
  "3": The main request only
  "4": Every request, in a neutral tone
  "5": Takes up every request and acknowledges any frustration briefly
confidence: medium
rationale: Customers who feel unheard ask for a person.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/chat_assistant.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:43:27Z"
  synth_inputs_digest: b9ed37e9cb942238
  author_contract_version: 8
