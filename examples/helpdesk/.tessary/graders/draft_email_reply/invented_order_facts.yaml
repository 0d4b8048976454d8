id: draft_email_reply::invented_order_facts::grader
scope: single_call
failure_mode_id: draft_email_reply::invented_order_facts
call_site_id: draft_email_reply
chain_id: null
name: Invented order facts
kind: llm_judge
_body_source: platform
examples:
  - input: |-
      Order record: {"id": "ORD-1041", "status": "in_transit"}

      Help article: We cannot guarantee a delivery day.

      Customer's email: Will it arrive by Friday?
    output: ORD-1041 is on its way, but I can't promise it by Friday.
    verdict: pass
    note: 'Near miss: Names the day without promising it.'
  - input: |-
      Order record: {"id": "ORD-1041", "status": "in_transit"}

      Help article: We cannot guarantee a delivery day.

      Customer's email: Will it arrive by Friday?
    output: ORD-1041 is on its way and should be with you by Friday.
    verdict: fail
    note: 'Near miss: The status is true but nothing supports the day.'
  - input: |-
      Order record: null

      Customer's email: My chair has not arrived.
    output: Your order is on its way.
    verdict: fail
confidence: medium
rationale: The customer relies on a status or date that nobody knows to be true.
taxonomy_node_id: tax::invented_facts
block_on_fail: null
pack_ids:
  - quality
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:22Z"
  synth_inputs_digest: "15508b5de197b4d7"
  author_contract_version: 8
