id: chain::email_to_reply::request_past_the_cut_is_lost::grader
scope: chain
failure_mode_id: chain::email_to_reply::request_past_the_cut_is_lost
call_site_id: null
chain_id: chain::email_to_reply
name: Request past the cut is lost
kind: llm_judge
_body_source: platform
applies_when: The email in the second step's input is shorter than the email in the first step's input.
examples:
  - output: ""
    steps:
      - call_site_id: triage_email
        input: ORD-1042 flickers and I thought of a refund. [long story] In the end, just tell me how to return it.
        output: '{"summary": "Asks how to return the headlamp"}'
      - call_site_id: draft_email_reply
        input: |-
          Topic: Asks how to return the headlamp

          Customer's email: ORD-1042 flickers and I thought of a refund. [long sto
        output: Print a label at https://help.outfitters.example/returns
    verdict: pass
    note: 'Near miss: The email was cut, but the summary carried the request.'
  - output: ""
    steps:
      - call_site_id: triage_email
        input: ORD-1042 flickers and I thought of a refund. [long story] In the end, no refund please, I want a replacement.
        output: '{"summary": "Headlamp flickers"}'
      - call_site_id: draft_email_reply
        input: |-
          Topic: Headlamp flickers

          Customer's email: ORD-1042 flickers and I thought of a refund. [long sto
        output: |-
          I have refunded $34.50.
          REFUND: 34.50
    verdict: fail
    note: 'Near miss: Each step looks right alone.'
confidence: medium
rationale: The ticket closes on an answer to something the customer did not ask.
taxonomy_node_id: tax::request_lost
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/triage_email.jsonl
  - jsonl_path: datasets/draft_email_reply.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:49:14Z"
  synth_inputs_digest: f8677c1471ac4d12
  author_contract_version: 8
