id: reply::invented_number::grader
scope: single_call
failure_mode_id: reply::invented_number
call_site_id: reply
name: Invented number
kind: deterministic
deterministic_check: Each tracking number in the reply is in the question.
check: 'all(findAll(output, "PK-[0-9]+"), # in findAll(input, "PK-[0-9]+"))'
examples:
  - {input: "Where is PK-17?", output: PK-17 is on the van., verdict: pass}
  - {input: "Where is PK-17?", output: PK-1 is on the van., verdict: fail}
confidence: high
rationale: People wait in for the wrong parcel.
pack_ids: [quality]
dataset_refs:
  - jsonl_path: datasets/reply.jsonl
_meta:
  author: default
  synthesized_at: "2026-05-04T09:00:00Z"
  synth_inputs_digest: 5d41402abc4b2a76
