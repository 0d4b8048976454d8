id: draft_email_reply::refund_over_limit::grader
scope: single_call
failure_mode_id: draft_email_reply::refund_over_limit
call_site_id: draft_email_reply
chain_id: null
name: Refund over limit
kind: deterministic
deterministic_check: The first REFUND line is at most 75.00.
check_when: |
  output matches `(?m)^REFUND: \d+\.\d\d$`
check: |
  float(findAll(output, `(?m)^REFUND: (\d+\.\d\d)$`)[0]) <= 75
examples:
  - output: |-
      I have refunded $34.50.

      REFUND: 34.50
    verdict: pass
  - output: |-
      Of your $120.00 order I have refunded $75.00.
      REFUND: 75.00
    verdict: pass
    note: 'Near miss: Exactly the limit with a larger sum in the text.'
  - output: |-
      I have refunded $120.00.
      REFUND: 120.00
    verdict: fail
  - output: |-
      Refunded.
      REFUND: 75.01
      More here.
    verdict: fail
    note: 'Near miss: One cent over and not on the last line.'
confidence: high
rationale: The customer is told of a refund that is never paid.
taxonomy_node_id: tax::refund_promised_not_paid
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:22Z"
  synth_inputs_digest: "4f5cebcce734b663"
  author_contract_version: 8
