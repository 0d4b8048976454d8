id: draft_email_reply::warmth_fits_the_trouble::grader
scope: single_call
quality_dimension_id: draft_email_reply::warmth_fits_the_trouble
call_site_id: draft_email_reply
chain_id: null
name: Warmth fits the trouble
kind: score
_body_source: platform
score_scale:
  min: 1
  max: 5
rubric_levels:
  "1": Blames or dismisses the customer
  "2": Curt, or padded with apologies
  "3": A stock courtesy that would fit any email
  "4": Polite and names the item, but not the trouble
  "5": Names the customer's own trouble or need once, in proportion, and moves on
confidence: medium
rationale: The shop asks for warm and brief, and many emails are complaints.
block_on_fail: false
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:21Z"
  synth_inputs_digest: fac23ac76cd3483a
  author_contract_version: 8
