id: chat_assistant::latency_far_above_usual::grader
scope: single_call
failure_mode_id: chat_assistant::latency_far_above_usual
call_site_id: chat_assistant
chain_id: null
name: latency_far_above_usual
kind: deterministic
deterministic_check: The call took at most 5000 ms.
check_when: latency_ms != nil
check: latency_ms <= 5000
examples:
  - output: Done.
    latency_ms: 5000
    verdict: pass
  - output: Done.
    latency_ms: 5001
    verdict: fail
  - output: Done.
    verdict: not_applicable
confidence: medium
rationale: Whoever waits for the reply may give up or time out.
block_on_fail: null
pack_ids:
  - reliability
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: a8c9ea919f7adaa7
  author_contract_version: 8
taxonomy_node_id: tax::no_usable_answer
