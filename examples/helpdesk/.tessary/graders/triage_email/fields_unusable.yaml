id: triage_email::fields_unusable::grader
scope: single_call
failure_mode_id: triage_email::fields_unusable
call_site_id: triage_email
chain_id: null
name: Fields unusable
kind: deterministic
deterministic_check: The JSON is an object with a listed category, a listed priority and a text summary.
check_when: json != nil
check: |
  type(json) == "map" and json.category in ["shipping", "refund", "product", "website", "other"] and json.priority in ["low", "normal", "urgent"] and type(json.summary) == "string"
examples:
  - output: '{"category": "refund", "priority": "normal", "summary": "Wants a refund"}'
    verdict: pass
  - output: '{"category": "other", "priority": "low", "summary": "Thanks", "reason": "x"}'
    verdict: pass
    note: 'Near miss: Extra keys are ignored.'
  - output: '{"category": "product", "priority": "normal", "summary": null}'
    verdict: fail
  - output: '{"category": "product", "priority": "Urgent", "summary": "Gas leak"}'
    verdict: fail
    note: 'Near miss: The capital makes it normal.'
confidence: high
rationale: An urgent ticket is silently treated as normal.
taxonomy_node_id: tax::request_lost
block_on_fail: null
pack_ids:
  - reliability
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "7dbf79fd05e58591"
  author_contract_version: 8
