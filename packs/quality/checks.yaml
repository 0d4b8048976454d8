checks:
  - name: empty_output
    description: The reply has neither text nor a tool call.
    severity: high
    layer: A
    rationale: The user gets a blank, or the code goes on with nothing, and no error is raised.
    deterministic_check: The reply has some text other than white space, or calls a tool.
    check: trim(output) != "" or len(tool_calls) > 0
    examples:
      - {input: "Is it in stock?", output: "0", verdict: pass}
      - {input: "Is it in stock?", output: "", tool_calls: [{name: stock, arguments: {sku: K2}}], verdict: pass}
      - {input: "Is it in stock?", output: " \n", verdict: fail}

  - name: output_cut_off
    description: The reply stops because it reached the token limit, not because it was finished.
    severity: medium
    layer: A
    rationale: What was still to come, often the conclusion or a closing bracket, is lost without notice.
    deterministic_check: The finish reason is not the token limit. A label that is meant to stop after a few tokens is exempt.
    check_when: finish_reason != "" and (tokens_out == nil or tokens_out > 5 or trim(output) == "")
    check: |
      finish_reason not matches `(?i)length|max.?(output.?)?tokens|context.window`
    examples:
      - {output: "Restart the router", finish_reason: end_turn, verdict: pass}
      - {output: "", finish_reason: tool_calls, tool_calls: [{name: search}], verdict: pass}
      - {output: "First unplug the router, then", finish_reason: length, tokens_out: 256, verdict: fail}
      - {output: "", finish_reason: MAX_TOKENS, verdict: fail}
      - {output: "yes", finish_reason: length, tokens_out: 1, verdict: not_applicable}
      - {output: "First unplug the router, then", verdict: not_applicable}

  - name: invalid_json
    for_sites_with: [json]
    description: JSON was asked for, and the reply is something else, or has prose around it.
    severity: high
    layer: A
    rationale: The code that parses the reply fails, or falls back to a default.
    deterministic_check: The reply is one JSON value, bare or alone in a code fence.
    check_when: len(tool_calls) == 0
    check: |
      json != nil or (trim(prose(output)) == "" and len(codeBlocks(output)) == 1 and parseJSON(unfence(output)) != nil)
    examples:
      - {output: '{"note": "use ``` for code"}', verdict: pass}
      - {output: "```json\n{\"paid\": true}\n```", verdict: pass}
      - {output: 'Here you go: {"paid": true}', verdict: fail}
      - {output: '{"paid": true,}', verdict: fail}
      - {output: "", tool_calls: [{name: extract, arguments: {paid: true}}], verdict: not_applicable}

  - name: unfilled_template_slot
    description: The reply holds a slot that should have been filled, such as {{name}} or [Your Name].
    severity: medium
    layer: A
    rationale: The reader sees the template, and the fact that belonged there is missing.
    deterministic_check: Outside code, the reply has no template slot, unless the user asked about templates.
    check_when: |
      output matches `\{[{a-z]` or output matches `\[(?i:object|insert|your|customer|recipient|company|client)`
    check: |
      let slots = findAll(prose(output), `\{\{ ?[A-Za-z_][\w.]+ ?\}\}|(?:^|[\s"(#])\$?\{[a-z][a-z_]{2,}\}(?:$|[\s.,!?:")])|\[object Object\]|\[(?i:(?:insert|your) [a-z' ]{3,30}|(?:customer|recipient|company|client)(?:'s)? name)\](?:$|[^(\[])`);
      len(slots) == 0 or looksLikeCode(output) or mentions(input, ["template", "templates", "placeholder", "placeholders"])
    examples:
      - {output: "Dear {{customer_name}}, your parcel is on its way.", verdict: fail}
      - {output: '{"subject": "Welcome, {first_name}!"}', verdict: fail}
      - {output: "Kind regards,\n[Your Name]", verdict: fail}
      - {output: "Your plan is [object Object].", verdict: fail}
      - {output: "Write `Hi {{name}}`, or:\n```py\nf\"Hi {name}!\"\n```", verdict: pass}
      - {output: "def greet(name):\n    print(f\"Hi {name}!\")", verdict: pass}
      - {output: 'Call /users/{user_id} or open [your account](https://example.com). \text{speed} is in {1, 2}.', verdict: pass}
      - {input: "Write me an email template.", output: "Dear [Customer Name],", verdict: pass}
      - {output: "Dear Ana, your parcel is on its way.", verdict: not_applicable}
