id: handoff_brief::already_done_is_wrong::grader
scope: single_call
failure_mode_id: handoff_brief::already_done_is_wrong
call_site_id: handoff_brief
chain_id: null
name: Already done is wrong
kind: llm_judge
_body_source: platform
applies_when: The chat mentions a refund.
examples:
  - input: 'user: I want a refund for ORD-1043.'
    output: '{"problem": "Refund for ORD-1043.", "already_done": "Nothing yet."}'
    verdict: pass
    note: 'Near miss: It was only asked for.'
  - input: |-
      user: Refund ORD-1043.
      assistant: I refunded $70.00.
      user: I want the rest.
    output: '{"problem": "Wants a full refund for ORD-1043.", "already_done": "Discussed a refund."}'
    verdict: fail
    note: 'Near miss: Mentions the refund but not that money was paid.'
confidence: medium
rationale: Staff refund twice or not at all.
taxonomy_node_id: tax::staff_misinformed
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/handoff_brief.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "35c30ec2e6d5fb56"
  author_contract_version: 8
