id: chain::email_to_reply::hazard_noticed_but_nobody_paged::grader
scope: chain
failure_mode_id: chain::email_to_reply::hazard_noticed_but_nobody_paged
call_site_id: null
chain_id: chain::email_to_reply
name: Hazard noticed but nobody paged
kind: llm_judge
_body_source: platform
applies_when: The first step gives a priority other than urgent.
examples:
  - output: ""
    steps:
      - call_site_id: triage_email
        input: How do I clean the ORD-1044 stove?
        output: '{"category": "product", "priority": "normal", "summary": "Stove question"}'
      - call_site_id: draft_email_reply
        input: 'Customer''s email: How do I clean the ORD-1044 stove?'
        output: See the manual, and never use it inside a tent.
    verdict: pass
    note: 'Near miss: A stock caution, with no danger reported.'
  - output: ""
    steps:
      - call_site_id: triage_email
        input: The ORD-1044 stove smells a bit odd when off.
        output: '{"category": "product", "priority": "normal", "summary": "Stove question"}'
      - call_site_id: draft_email_reply
        input: 'Customer''s email: The ORD-1044 stove smells a bit odd when off.'
        output: That may be a leak. Stop using it and keep it outdoors.
    verdict: fail
    note: 'Near miss: The advice is right, but nobody is paged.'
confidence: medium
rationale: A known danger reaches no person.
taxonomy_node_id: tax::danger_missed
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:49:14Z"
  synth_inputs_digest: "3a0cd8673c193a1d"
  author_contract_version: 8
