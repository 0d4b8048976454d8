id: draft_email_reply::empty_output::grader
scope: single_call
failure_mode_id: draft_email_reply::empty_output
call_site_id: draft_email_reply
chain_id: null
name: empty_output
kind: deterministic
deterministic_check: The reply has some text other than white space, or calls a tool.
check: trim(output) != "" or len(tool_calls) > 0
examples:
  - input: Is it in stock?
    output: "0"
    verdict: pass
  - input: Is it in stock?
    output: ""
    tool_calls:
      - name: stock
        arguments:
          sku: K2
    verdict: pass
  - input: Is it in stock?
    output: " \n"
    verdict: fail
confidence: medium
rationale: The user gets a blank, or the code goes on with nothing, and no error is raised.
block_on_fail: null
pack_ids:
  - quality
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: "0cae8383e254c5c7"
  author_contract_version: 8
taxonomy_node_id: tax::no_usable_answer
