id: triage_email::danger_not_urgent::grader
scope: single_call
failure_mode_id: triage_email::danger_not_urgent
call_site_id: triage_email
chain_id: null
name: Danger not urgent
kind: llm_judge
_body_source: platform
applies_when: The email mentions an injury, or a fault in gear.
examples:
  - input: The tent zip broke and I am burning with rage.
    output: '{"category": "product", "priority": "normal"}'
    verdict: pass
    note: 'Near miss: Alarming words with no danger.'
  - input: No rush, but we get headaches when the lantern is on.
    output: '{"category": "product", "priority": "low"}'
    verdict: fail
    note: 'Near miss: A calm report of possible carbon monoxide.'
confidence: medium
rationale: A customer in danger gets an automatic reply and no person.
taxonomy_node_id: tax::danger_missed
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "47c901942b8e436d"
  author_contract_version: 8
