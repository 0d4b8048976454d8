version: 1
case: triage_email/billing_question
input: "159ca99f51c85e12"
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
              content: My card was charged in dollars and again in euros for ORD-1042. Which one is real?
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
                content: '{"category": "billing", "priority": "normal", "order_id": "ORD-1042", "language": "en", "summary": "My card was charged in dollars and again in euros for ORD-1042"}'
              finish_reason: stop
          usage:
            prompt_tokens: 143
            completion_tokens: 41
