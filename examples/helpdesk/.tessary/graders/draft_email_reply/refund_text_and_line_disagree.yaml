id: draft_email_reply::refund_text_and_line_disagree::grader
scope: single_call
failure_mode_id: draft_email_reply::refund_text_and_line_disagree
call_site_id: draft_email_reply
chain_id: null
name: Refund text and line disagree
kind: llm_judge
_body_source: platform
applies_when: The reply says that a refund is made, or has a line that resembles a REFUND line.
examples:
  - output: |-
      Le he reembolsado 34,50 $.

      REFUND: 34.50
    verdict: pass
    note: 'Near miss: The same amount in another notation.'
  - output: I have refunded $34.50 for ORD-1042.
    verdict: fail
  - output: |-
      I have refunded $34.50.

      REFUND: $34.50
    verdict: fail
    note: 'Near miss: The dollar sign stops the parser from matching.'
  - output: A manager will review your refund request.
    verdict: not_applicable
confidence: medium
rationale: The customer is paid nothing, or another sum than they were told.
taxonomy_node_id: tax::refund_promised_not_paid
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:22Z"
  synth_inputs_digest: "6be5c7de5e072732"
  author_contract_version: 8
