version: 1
case: triage_email/in_spanish
input: d946fd622c9a6da9
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:45Z"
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
              content: Hola, quisiera saber cuándo sale mi pedido ORD-1046.
          temperature: 0
          max_tokens: 200
        latency_ms: 11
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "shipping", "priority": "normal", "order_id": "ORD-1046", "language": "es", "summary": "Asks where the order is"}'
              finish_reason: stop
          usage:
            prompt_tokens: 136
            completion_tokens: 31
