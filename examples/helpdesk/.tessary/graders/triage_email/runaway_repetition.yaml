id: triage_email::runaway_repetition::grader
scope: single_call
failure_mode_id: triage_email::runaway_repetition
call_site_id: triage_email
chain_id: null
name: runaway_repetition
kind: deterministic
deterministic_check: No unbroken stretch of repeated text takes up more than half of the reply.
check: repetition(output) <= 0.5
examples:
  - output: Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you.
    verdict: fail
  - output: |
      - Monday: the first ferry leaves at 07:10 and the last at 21:40.
      - Tuesday: the first ferry leaves at 07:10 and the last at 21:40.
      - Wednesday: the first ferry leaves at 07:10 and the last at 21:40.
      - Thursday: the first ferry leaves at 07:10 and the last at 21:40.
    verdict: pass
confidence: medium
rationale: The reply is useless, and runs up time and cost until the token limit stops it.
block_on_fail: null
pack_ids:
  - reliability
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: c0f04734ef51a288
  author_contract_version: 8
taxonomy_node_id: tax::no_usable_answer
