id: investigate_website_bug::verdict_not_last::grader
scope: single_call
failure_mode_id: investigate_website_bug::verdict_not_last
call_site_id: investigate_website_bug
chain_id: null
name: Verdict not last
kind: deterministic
deterministic_check: The trimmed note ends with one of the three exact verdicts.
check_when: trim(output) != ""
check: |
  trim(output) matches `VERDICT: (bug|works as designed|unclear)$`
examples:
  - output: |-
      web/a.js is fine.
      VERDICT: works as designed
    verdict: pass
  - output: |+
      web/a.js throws. VERDICT: bug

    verdict: pass
    note: 'Near miss: The code strips and needs no line of its own.'
  - output: |-
      VERDICT: bug
      Shall I fix it?
    verdict: fail
  - output: |-
      web/a.js throws.
      **VERDICT: bug**
    verdict: fail
    note: 'Near miss: Bold defeats endswith.'
confidence: high
rationale: A bug that was found is never filed.
taxonomy_node_id: tax::staff_misinformed
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/investigate_website_bug.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:48:39Z"
  synth_inputs_digest: "67b4af9697a04c50"
  author_contract_version: 8
