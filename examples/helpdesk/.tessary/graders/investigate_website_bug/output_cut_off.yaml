id: investigate_website_bug::output_cut_off::grader
scope: single_call
failure_mode_id: investigate_website_bug::output_cut_off
call_site_id: investigate_website_bug
chain_id: null
name: output_cut_off
kind: deterministic
deterministic_check: The finish reason is not the token limit. A label that is meant to stop after a few tokens is exempt.
check_when: finish_reason != "" and (tokens_out == nil or tokens_out > 5 or trim(output) == "")
check: finish_reason not matches `(?i)length|max.?(output.?)?tokens|context.window`
examples:
  - output: Restart the router
    finish_reason: end_turn
    verdict: pass
  - output: ""
    tool_calls:
      - name: search
    finish_reason: tool_calls
    verdict: pass
  - output: First unplug the router, then
    finish_reason: length
    tokens_out: 256
    verdict: fail
  - output: ""
    finish_reason: MAX_TOKENS
    verdict: fail
  - output: "yes"
    finish_reason: length
    tokens_out: 1
    verdict: not_applicable
  - output: First unplug the router, then
    verdict: not_applicable
confidence: medium
rationale: What was still to come, often the conclusion or a closing bracket, is lost without notice.
block_on_fail: null
pack_ids:
  - quality
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: b5f950e1d278174f
  author_contract_version: 8
taxonomy_node_id: tax::no_usable_answer
