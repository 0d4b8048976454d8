version: 1
case: triage_email/where_is_it
input: "282db6f6bf907cbe"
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
              content: Hi, where has ORD-1041 got to? Thanks, Ada
          temperature: 0
          max_tokens: 200
        latency_ms: 16
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "shipping", "priority": "normal", "order_id": "ORD-1041", "language": "en", "summary": "Hi, where has ORD-1041 got to"}'
              finish_reason: stop
          usage:
            prompt_tokens: 133
            completion_tokens: 33
