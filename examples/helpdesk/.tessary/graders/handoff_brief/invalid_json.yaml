id: handoff_brief::invalid_json::grader
scope: single_call
failure_mode_id: handoff_brief::invalid_json
call_site_id: handoff_brief
chain_id: null
name: invalid_json
kind: deterministic
deterministic_check: The reply is one JSON value, bare or alone in a code fence.
check_when: len(tool_calls) == 0
check: json != nil or (trim(prose(output)) == "" and len(codeBlocks(output)) == 1 and parseJSON(unfence(output)) != nil)
examples:
  - output: '{"note": "use ``` for code"}'
    verdict: pass
  - output: |-
      ```json
      {"paid": true}
      ```
    verdict: pass
  - output: 'Here you go: {"paid": true}'
    verdict: fail
  - output: '{"paid": true,}'
    verdict: fail
  - output: ""
    tool_calls:
      - name: extract
        arguments:
          paid: true
    verdict: not_applicable
confidence: medium
rationale: The code that parses the reply fails, or falls back to a default.
block_on_fail: null
pack_ids:
  - quality
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: "96345afe58dbbec4"
  author_contract_version: 8
taxonomy_node_id: tax::request_lost
