id: handoff_brief::order_id_missing_from_post::grader
scope: single_call
failure_mode_id: handoff_brief::order_id_missing_from_post
call_site_id: handoff_brief
chain_id: null
name: Order id missing from post
kind: deterministic
deterministic_check: The first 280 characters of the post have the number of an order from the chat.
check_when: |
  type(json) == "map" and input matches `(?i)ORD-\d{4}`
check: |
  let post = findAll(string(json.problem ?? "") + " So far: " + string(json.already_done ?? ""), `(?s)^.{1,280}`)[0];
  any(findAll(input, `(?i)ORD-(\d{4})`), # in findAll(post, `\d+`))
examples:
  - input: 'user: Refund ORD-1043.'
    output: '{"problem": "Refund for ORD-1043.", "already_done": "Nothing."}'
    verdict: pass
  - input: 'user: Refund ord-1043.'
    output: '{"problem": "Wants a refund.", "already_done": "Looked up order 1043."}'
    verdict: pass
    note: 'Near miss: A bare number in the other field is enough.'
  - input: 'user: Refund ORD-1043.'
    output: '{"problem": "Wants a refund.", "already_done": "Nothing."}'
    verdict: fail
  - input: 'user: Refund ORD-1043.'
    output: '{"problem": "Wants a refund.", "already_done": "Nothing.", "order": "ORD-1043"}'
    verdict: fail
    note: 'Near miss: In a key that is not posted.'
confidence: high
rationale: Staff cannot tell who is waiting.
taxonomy_node_id: tax::staff_misinformed
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/handoff_brief.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "3464dacfe0178334"
  author_contract_version: 8
