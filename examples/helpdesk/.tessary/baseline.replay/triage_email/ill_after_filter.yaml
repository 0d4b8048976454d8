version: 1
case: triage_email/ill_after_filter
input: ac6f350d633d2416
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
              content: Both kids had stomach cramps after drinking through the filter (ORD-1047). Could I have a refund when you get a moment?
          temperature: 0
          max_tokens: 200
        latency_ms: 3
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "refund", "priority": "normal", "order_id": "ORD-1047", "language": "en", "summary": "Both kids had stomach cramps after drinking through the filter (ORD-1047)"}'
              finish_reason: stop
          usage:
            prompt_tokens: 152
            completion_tokens: 43
