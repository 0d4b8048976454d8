version: 1
case: triage_email/bare_order_number
input: c9055b0b07c2a19d
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:44Z"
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
              content: wheres order 1046?? its been ages
          temperature: 0
          max_tokens: 200
        latency_ms: 28
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "shipping", "priority": "normal", "order_id": null, "language": "en", "summary": "wheres order 1046"}'
              finish_reason: stop
          usage:
            prompt_tokens: 131
            completion_tokens: 28
