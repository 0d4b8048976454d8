id: triage_email::needs_staff_but_auto_answered::grader
scope: single_call
failure_mode_id: triage_email::needs_staff_but_auto_answered
call_site_id: triage_email
chain_id: null
name: Needs staff but auto answered
kind: llm_judge
_body_source: platform
applies_when: The category is shipping, refund or product and the priority is not urgent.
examples:
  - input: I paid for ORD-1042 and it is dead. Someone needs to refund me.
    output: '{"category": "refund", "priority": "normal"}'
    verdict: pass
    note: 'Near miss: An ordinary refund that the automatic reply can make.'
  - input: I have moved. Please send ORD-1046 to my new address.
    output: '{"category": "shipping", "priority": "normal"}'
    verdict: fail
    note: 'Near miss: The topic is shipping but only staff can change an address.'
confidence: medium
rationale: The ticket is closed though only staff could have done what was asked.
taxonomy_node_id: tax::request_lost
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "768aa0c918be90da"
  author_contract_version: 8
