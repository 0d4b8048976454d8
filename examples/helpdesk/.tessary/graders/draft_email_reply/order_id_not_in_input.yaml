id: draft_email_reply::order_id_not_in_input::grader
scope: single_call
failure_mode_id: draft_email_reply::order_id_not_in_input
call_site_id: draft_email_reply
chain_id: null
name: Order id not in input
kind: deterministic
deterministic_check: Every ORD- number in the reply has its digits in the input.
check_when: output matches `(?i)ORD-\d+`
check: |
  let known = findAll(input, `\d+`); all(findAll(output, `(?i)ORD-(\d+)`), # in known)
examples:
  - input: |-
      Order record: null

      Customer's email: Where is ORD-1099?
    output: I cannot find ORD-1099.
    verdict: pass
  - input: |-
      Order record: null

      Customer's email: Where is order 1099?
    output: I cannot find ORD-1099.
    verdict: pass
    note: 'Near miss: Only the prefix was added.'
  - input: |-
      Order record: null

      Customer's email: Where is my chair?
    output: ORD-1057 is on its way.
    verdict: fail
  - input: |-
      Order record: null

      Customer's email: Where is ORD-1041?
    output: I cannot find ord-104.
    verdict: fail
    note: 'Near miss: A prefix of the real number.'
confidence: high
rationale: The customer is mailed an order that does not exist or is a stranger's.
taxonomy_node_id: tax::invented_facts
block_on_fail: null
pack_ids:
  - quality
dataset_refs:
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:47:22Z"
  synth_inputs_digest: "63a2b4e84647d1ed"
  author_contract_version: 8
