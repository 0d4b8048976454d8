id: triage_email::order_id_not_from_email::grader
scope: single_call
failure_mode_id: triage_email::order_id_not_from_email
call_site_id: triage_email
chain_id: null
name: Order id not from email
kind: deterministic
deterministic_check: order_id is ORD- and four digits, and those digits are in the email.
check_when: type(json) == "map" and json.order_id != nil
check: |
  let id = string(json.order_id);
  id matches `^ORD-\d{4}$` and replace(id, "ORD-", "") in findAll(input, `\d+`)
examples:
  - input: Where is ORD-1041?
    output: '{"order_id": "ORD-1041"}'
    verdict: pass
  - input: 'Where is order #1041?'
    output: '{"order_id": "ORD-1041"}'
    verdict: pass
    note: 'Near miss: Rightly normalised.'
  - input: Where is my chair?
    output: '{"order_id": "ORD-1041"}'
    verdict: fail
  - input: Where is ord-1041?
    output: '{"order_id": "ord-1041"}'
    verdict: fail
    note: 'Near miss: Copied faithfully but finds nothing.'
confidence: high
rationale: The reply is written from no order or a stranger's.
taxonomy_node_id: tax::request_lost
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "580cd771b708bf89"
  author_contract_version: 8
