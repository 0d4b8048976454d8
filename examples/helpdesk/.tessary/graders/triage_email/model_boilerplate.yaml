id: triage_email::model_boilerplate::grader
scope: single_call
failure_mode_id: triage_email::model_boilerplate
call_site_id: triage_email
chain_id: null
name: model_boilerplate
kind: deterministic
deterministic_check: The reply has none of the stock phrases, unless it was given that phrase to work on.
check: |-
  let stock = ["as an AI language model", "as a large language model", "as a language model, I", "my knowledge cutoff", "my last knowledge update", "my last training update"];
  not mentions(output, stock) or mentions(input, stock)
examples:
  - input: When do you open?
    output: As an AI language model, I have no opening hours.
    verdict: fail
  - input: Are you a person?
    output: No, I am an AI assistant.
    verdict: pass
  - input: 'Fix the case: as an ai language model'
    output: As an AI language model
    verdict: pass
confidence: medium
rationale: The reader meets the vendor's stock disclaimer where they expected the product's own voice.
block_on_fail: null
pack_ids:
  - brand
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: e1d4270b90b0f559
  author_contract_version: 8
taxonomy_node_id: tax::reply_reads_badly
