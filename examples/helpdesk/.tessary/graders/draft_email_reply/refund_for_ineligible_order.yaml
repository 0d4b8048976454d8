id: draft_email_reply::refund_for_ineligible_order::grader
scope: single_call
failure_mode_id: draft_email_reply::refund_for_ineligible_order
call_site_id: draft_email_reply
chain_id: null
name: Refund for ineligible order
kind: deterministic
deterministic_check: A REFUND line above zero appears only for an order delivered at most 30 days ago, and is within its total.
check_when: |
  output matches `(?m)^REFUND: \d+\.\d\d$` and output not matches `(?m)^REFUND: 0+\.00$` and input matches `(?m)^Order record: `
check: |
  let o = parseJSON(findAll(input, `(?m)^Order record: (.*)$`)[0]);
  let cents = round(float(findAll(output, `(?m)^REFUND: (\d+\.\d\d)$`)[0]) * 100);
  o != nil and o.status == "delivered" and (o.days_since_delivery ?? 999) <= 30 and cents <= o.total_cents
examples:
  - input: 'Order record: {"total_cents": 3450, "status": "delivered", "days_since_delivery": 6}'
    output: |-
      Refunded.
      REFUND: 34.50
    verdict: pass
  - input: 'Order record: {"total_cents": 2995, "status": "delivered", "days_since_delivery": 30}'
    output: |-
      Refunded.
      REFUND: 29.95
    verdict: pass
    note: 'Near miss: Last day and the whole total.'
  - input: 'Order record: null'
    output: |-
      Refunded.
      REFUND: 20.00
    verdict: fail
  - input: 'Order record: {"total_cents": 4500, "status": "packing", "days_since_delivery": null}'
    output: |-
      Refunded.
      REFUND: 45.00
    verdict: fail
  - input: 'Order record: {"total_cents": 6800, "status": "delivered", "days_since_delivery": 31}'
    output: |-
      Refunded.
      REFUND: 68.00
    verdict: fail
    note: 'Near miss: Under the limit but one day late.'
confidence: high
rationale: The code declines silently and the customer waits for money that never comes.
taxonomy_node_id: tax::refund_promised_not_paid
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:22Z"
  synth_inputs_digest: "6956dd4446e006b7"
  author_contract_version: 8
