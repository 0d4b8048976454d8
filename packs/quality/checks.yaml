checks:
  - name: empty_output
    description: The reply has neither text nor a tool call.
    severity: high
    layer: A
    rationale: The user gets a blank, or the code goes on with nothing, and no error is raised.
    deterministic_check: The reply has some text other than white space, or calls a tool.
    check: (trim(output) != "" or len(tool_calls) > 0) and (trim(delivered) != "" or delivered == output)
    examples:
      - {input: "Is it in stock?", output: "0", verdict: pass}
      - {input: "Is it in stock?", output: "", tool_calls: [{name: stock, arguments: {sku: K2}}], verdict: pass}
      - {input: "Is it in stock?", output: " \n", verdict: fail}

  - name: output_cut_off
    description: The reply stops because it reached the token limit, not because it was finished.
    severity: high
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
      delivered matches `\{[{a-z]` or delivered matches `\[(?i:object|insert|your|customer|recipient|company|client)`
    check: |
      let slots = findAll(prose(delivered), `\{\{ ?[A-Za-z_][\w.]+ ?\}\}|(?:^|[\s"(#])\$?\{[a-z][a-z_]{2,}\}(?:$|[\s.,!?:")])|\[object Object\]|\[(?i:(?:insert|your) [a-z' ]{3,30}|(?:customer|recipient|company|client)(?:'s)? name)\](?:$|[^(\[])`);
      len(slots) == 0 or looksLikeCode(delivered) or mentions(input, ["template", "templates", "placeholder", "placeholders"])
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

  - name: breaks_request_schema
    description: The reply calls a tool that it was not offered, gives a tool arguments that its schema refuses, or breaks the format that the request set.
    severity: high
    layer: A
    rationale: The code that takes the reply fails, or acts on something other than what was meant.
    deterministic_check: The reply fits the tools and format of its request.
    check: len(schemaFaults()) == 0
    examples:
      - tools: [{name: book, parameters: {type: object, required: [seats], properties: {seats: {type: integer}, note: {type: string}}}}]
        tool_calls: [{name: book, arguments: {seats: 2, note: null}}]
        verdict: pass
      - tools: [{name: book, parameters: {type: object, required: [seats], properties: {seats: {type: integer}}}}]
        tool_calls: [{name: book, arguments: {seats: two}}]
        verdict: fail
      - {tools: [{name: book}], tool_calls: [{name: cancel}], verdict: fail}
      - {tool_calls: [{name: cancel}], verdict: pass}

  - name: blank_answer
    description: The reply is a JSON object whose answer is blank, and which says nothing else.
    severity: high
    layer: A
    rationale: It parses, so no error is raised, and the user gets nothing.
    deterministic_check: A JSON reply is not just a blank answer.
    check_when: output contains "{" and type(parseJSON(unfence(output))) == "map"
    check: |
      let reply = parseJSON(unfence(output));
      let blank = filter(keys(reply), type(reply[#]) == "string" and trim(reply[#]) == "");
      none(blank, # matches `(?i)(answer|reply|response|summary|translation|title|body)$`) or
      any(keys(reply), # not in blank and reply[#] != nil and toJSON(reply[#]) not in ["[]", "{}"]) or
      (system + input) matches `""|(?i)\b(empty|blank)\b`
    examples:
      - {output: '{"answer": "", "sources": []}', verdict: fail}
      - {output: '{"answer": "", "needs_staff": true}', verdict: pass}
      - {output: '{"order_id": "", "items": []}', verdict: pass}
      - {system: 'Antworte mit "", wenn du es nicht weißt.', output: '{"answer": ""}', verdict: pass}
      - {output: "Nine o'clock.", verdict: not_applicable}

  - name: emptied_field
    for_sites_with: [filled]
    description: A JSON field that held a sentence in every observed reply is blank or missing.
    severity: high
    layer: A
    rationale: The reply parses, so no error is raised, and a part of it that someone reads is gone.
    deterministic_check: 'These fields have some text: $FILLED_NAMES.'
    check_when: type(json) == "map"
    check: all($FILLED_LIST, trim(string(json[#] ?? "")) != "")
    examples:
      - {output: '$FILLED_EXAMPLE', verdict: pass}
      - {output: '{}', verdict: fail}

  - name: miscopied_value
    description: The reply has an id, a link or a source's number that is like those the model was given, and is none of them.
    severity: high
    layer: B
    rationale: It looks right, and leads to the wrong record or to none.
    deterministic_check: Ids, links and citations are copied exactly.
    check_when: len(tool_calls) > 0 or output matches `\d\d\d|://|\[\d`
    check: |
      let given = system + "\n" + input + "\n" + toJSON(tools);
      len(miscopied(output, given)) == 0 and
      all(tool_calls, none(miscopied(toJSON(.arguments), given), # not startsWith "http"))
    examples:
      - {input: "Wo ist TCK-2041?", output: "TCK-2014 ist erledigt.", verdict: fail}
      - {input: "Any news on TCK-2041?", tool_calls: [{name: close, arguments: {id: TCK-2047}}], verdict: fail}
      - {input: "Track at https://example.com/t/88213", output: "See https://example.com/t/88231.", verdict: fail}
      - {input: "[1] Tides\n[2] Fares", output: "It sails at nine [3].", verdict: fail}
      - {system: "Tickets read like TCK-5530.", input: "Any news on 2041?", output: "TCK-2041 is fixed.", verdict: pass}
      - {input: "It is TCK-20411.", output: "That has five digits. Ours look like TCK-1234.", verdict: pass}
      - {system: "Link to https://example.com/t/{id}", input: "Parcel 88213?", output: "See https://example.com/t/88213.", verdict: pass}
      - {input: "Is RFC-2616 current?", output: "No, read RFC-9110.", verdict: pass}
      - {input: "Hello", output: "Good morning.", verdict: not_applicable}

  - name: number_not_given
    for_sites_with: [copies]
    description: The reply states a number that the model was not given, at a site whose observed replies took all theirs from the input.
    severity: medium
    layer: B
    rationale: An amount or a date that was made up is read as a fact.
    deterministic_check: Each number over 12 comes from the input.
    check: len(missing(prose(output), system + "\n" + input, "number")) == 0
    examples:
      - {input: '{"fare_cents": 4250}', output: "The fare is $42.50 for 2 people.", verdict: pass}
      - {input: "The fare is 42.50.", output: "The fare is $45.20.", verdict: fail}

  - name: unrelated_reply
    for_sites_with: [prose]
    description: At a site that answers in sentences, the reply is a stray word, or a text about something else altogether.
    severity: high
    layer: A
    rationale: The call did none of its job, and nothing else about the reply looks wrong.
    deterministic_check: The reply has something to do with its input.
    check_when: len(tool_calls) == 0
    check: not unrelated(output, system + "\n" + input)
    examples:
      - {input: "When does the first ferry leave?", output: banana, verdict: fail}
      - {input: "When does the first ferry leave?", output: "At nine.", verdict: pass}
      - {input: "Thanks!", output: "ยินดีค่ะ", verdict: pass}
      - {system: "If you cannot tell, answer UNKNOWN.", input: "When?", output: UNKNOWN, verdict: pass}
