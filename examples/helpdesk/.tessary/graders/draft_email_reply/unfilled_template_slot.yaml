id: draft_email_reply::unfilled_template_slot::grader
scope: single_call
failure_mode_id: draft_email_reply::unfilled_template_slot
call_site_id: draft_email_reply
chain_id: null
name: unfilled_template_slot
kind: deterministic
deterministic_check: Outside code, the reply has no template slot, unless the user asked about templates.
check_when: output matches `\{[{a-z]` or output matches `\[(?i:object|insert|your|customer|recipient|company|client)`
check: |-
  let slots = findAll(prose(output), `\{\{ ?[A-Za-z_][\w.]+ ?\}\}|(?:^|[\s"(#])\$?\{[a-z][a-z_]{2,}\}(?:$|[\s.,!?:")])|\[object Object\]|\[(?i:(?:insert|your) [a-z' ]{3,30}|(?:customer|recipient|company|client)(?:'s)? name)\](?:$|[^(\[])`);
  len(slots) == 0 or looksLikeCode(output) or mentions(input, ["template", "templates", "placeholder", "placeholders"])
examples:
  - output: Dear {{customer_name}}, your parcel is on its way.
    verdict: fail
  - output: '{"subject": "Welcome, {first_name}!"}'
    verdict: fail
  - output: |-
      Kind regards,
      [Your Name]
    verdict: fail
  - output: Your plan is [object Object].
    verdict: fail
  - output: |-
      Write `Hi {{name}}`, or:
      ```py
      f"Hi {name}!"
      ```
    verdict: pass
  - output: |-
      def greet(name):
          print(f"Hi {name}!")
    verdict: pass
  - output: Call /users/{user_id} or open [your account](https://example.com). \text{speed} is in {1, 2}.
    verdict: pass
  - input: Write me an email template.
    output: Dear [Customer Name],
    verdict: pass
  - output: Dear Ana, your parcel is on its way.
    verdict: not_applicable
confidence: medium
rationale: The reader sees the template, and the fact that belonged there is missing.
block_on_fail: null
pack_ids:
  - quality
_meta:
  author: ready-made
  synthesized_at: "2027-01-01T10:58:11Z"
  synth_inputs_digest: a54836b920d14e3f
  author_contract_version: 8
taxonomy_node_id: tax::reply_reads_badly
