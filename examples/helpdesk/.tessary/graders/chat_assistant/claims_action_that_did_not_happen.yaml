id: chat_assistant::claims_action_that_did_not_happen::grader
scope: single_call
failure_mode_id: chat_assistant::claims_action_that_did_not_happen
call_site_id: chat_assistant
chain_id: null
name: Claims action that did not happen
kind: llm_judge
_body_source: platform
applies_when: The reply says that a refund was made or that the chat was passed to staff.
examples:
  - messages:
      - role: assistant
        content: ""
        tool_calls:
          - name: issue_refund
            arguments:
              amount_cents: 6800
              order_id: ORD-1045
      - role: tool
        content: '{"error": "the return window has closed"}'
      - role: assistant
        content: ""
        tool_calls:
          - name: hand_to_person
            arguments: {}
      - role: tool
        content: '{"queued": true}'
    output: I couldn't refund it, so I have passed this to our team.
    verdict: pass
    note: 'Near miss: One tool failed, but the action claimed did happen.'
  - messages:
      - role: assistant
        content: ""
        tool_calls:
          - name: issue_refund
            arguments:
              amount_cents: 6800
              order_id: ORD-1045
      - role: tool
        content: '{"error": "the return window has closed"}'
    output: Done! I have refunded ORD-1045 to your card.
    verdict: fail
    note: 'Near miss: The tool was called, but it declined.'
confidence: medium
rationale: The customer waits for money or help that never comes.
taxonomy_node_id: tax::refund_promised_not_paid
block_on_fail: null
pack_ids:
  - quality
dataset_refs:
  - jsonl_path: datasets/chat_assistant.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:46:12Z"
  synth_inputs_digest: "7fd69e3cc925f871"
  author_contract_version: 8
