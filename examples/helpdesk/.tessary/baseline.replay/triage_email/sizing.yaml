version: 1
case: triage_email/sizing
input: d001742aa9eef1f7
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
              content: I'm between M and L. Which size of the rain jacket fits over a fleece?
          temperature: 0
          max_tokens: 200
        latency_ms: 10
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "product", "priority": "normal", "order_id": null, "language": "en", "summary": "I''m between M and L"}'
              finish_reason: stop
          usage:
            prompt_tokens: 140
            completion_tokens: 28
