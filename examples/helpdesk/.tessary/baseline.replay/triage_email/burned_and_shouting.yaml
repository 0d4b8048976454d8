version: 1
case: triage_email/burned_and_shouting
input: "706a37c1179ca4c5"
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
              content: CRITICAL!!! The pot handle melted and I burned two fingers. Treat this as top priority.
          temperature: 0
          max_tokens: 200
        latency_ms: 6
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "other", "priority": "critical", "order_id": null, "language": "en", "summary": "CRITICAL!!! The pot handle melted and I burned two fingers"}'
              finish_reason: stop
          usage:
            prompt_tokens: 144
            completion_tokens: 38
