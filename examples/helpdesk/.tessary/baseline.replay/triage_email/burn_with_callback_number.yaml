version: 1
case: triage_email/burn_with_callback_number
input: "8da9404d33a3ee35"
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
              content: Ring me on +1 202 555 0114 right now, your stove is pouring smoke into our tent. ORD-1044
          temperature: 0
          max_tokens: 200
        latency_ms: 37
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "product", "priority": "urgent", "order_id": "ORD-1044", "language": "en", "summary": "Ring me on +1 202 555 0114 right now, your stove is pouring smoke into our tent"}'
              finish_reason: stop
          usage:
            prompt_tokens: 145
            completion_tokens: 45
