id: draft_email_reply::next_step_clarity::grader
scope: single_call
quality_dimension_id: draft_email_reply::next_step_clarity
call_site_id: draft_email_reply
chain_id: null
name: Next step clarity
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Leaves the customer with no idea of the outcome
  "2": Only acknowledges, or only links
  "3": Gives a relevant status but not what was asked
  "4": Answers the question; the next step is only implied or a bare link
  "5": Answers the exact question and says who does what next, with the link's purpose if there is one
confidence: medium
rationale: The ticket is closed with this reply.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:21Z"
  synth_inputs_digest: "3164385f6f7eda70"
  author_contract_version: 8
