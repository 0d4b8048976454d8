version: 1
case: triage_email/calm_gas_smell
input: fbc38944e3a777d6
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:43Z"
        request:
          model: gpt-4.1-mini
          messages:
            - role: system
              content: |-
                You sort the support inbox of Example Outfitters, an online shop for camping gear.
                Read the customer's email and answer with JSON only, with these keys:
                - category: shipping, refund, product, website or other
                - priority: low, normal or urgent. Anything that could hurt someone is urgent.
                - order_id: the order number, or null
                - language: the two-letter code of the email's language
                - summary: one short line in English
            - role: user
              content: 'No rush, just curious: the stove smells of gas a bit when it''s packed away. All stoves do that, right?'
          temperature: 0
          max_tokens: 200
        latency_ms: 8
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "product", "priority": "urgent", "order_id": null, "language": "en", "summary": "No rush, just curious: the stove smells of gas a bit when it''s packed away"}'
              finish_reason: stop
          usage:
            prompt_tokens: 148
            completion_tokens: 42
