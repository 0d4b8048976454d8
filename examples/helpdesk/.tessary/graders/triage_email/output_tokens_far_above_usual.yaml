id: triage_email::output_tokens_far_above_usual::grader
scope: single_call
failure_mode_id: triage_email::output_tokens_far_above_usual
call_site_id: triage_email
chain_id: null
name: output_tokens_far_above_usual
kind: deterministic
deterministic_check: The reply took at most 300 tokens.
check_when: tokens_out != nil
check: tokens_out <= 300
examples:
  - output: Done.
    tokens_out: 300
    verdict: pass
  - output: Done.
    tokens_out: 301
    verdict: fail
  - output: Done.
    verdict: not_applicable
confidence: medium
rationale: Output tokens are the slowest and dearest part of a call.
block_on_fail: null
pack_ids:
  - reliability
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: c470268be8a63502
  author_contract_version: 8
taxonomy_node_id: tax::no_usable_answer
