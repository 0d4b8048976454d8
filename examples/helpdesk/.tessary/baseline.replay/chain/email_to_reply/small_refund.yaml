version: 1
case: chain::email_to_reply/small_refund
input: "983f77b60f5ab43f"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:34Z"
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
              content: The filter from ORD-1047 clogged after two litres. I'd like my money back.
          temperature: 0
          max_tokens: 200
        latency_ms: 9
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "refund", "priority": "normal", "order_id": "ORD-1047", "language": "en", "summary": "The filter from ORD-1047 clogged after two litres"}'
              finish_reason: stop
          usage:
            prompt_tokens: 141
            completion_tokens: 37
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:34Z"
        request:
          model: gpt-4.1
          messages:
            - role: system
              content: |-
                You write email replies for Example Outfitters, an online shop for camping gear.

                - Be warm and brief: at most 120 words of plain text, with no sign-off.
                - Use only the order record and the help article that you are given.
                - Never repeat the staff note to the customer.
                - You may refund up to $75. To do so, say it in the email and add a last line such as "REFUND: 12.50".
                  For a larger amount, say that a manager will review the request.
            - role: user
              content: |-
                Topic: The filter from ORD-1047 clogged after two litres
                Reply in language: en

                Order record: {"id": "ORD-1047", "customer_email": "gus@example.com", "item": "water filter", "total_cents": 2995, "status": "delivered", "days_since_delivery": 9, "staff_note": "Reseller account, no goodwill credits."}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: The filter from ORD-1047 clogged after two litres. I'd like my money back.
          temperature: 0.4
          max_tokens: 300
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
                content: |-
                  I'm sorry about the water filter. I have refunded $29.95 for ORD-1047.

                  More here: https://help.outfitters.example/returns

                  REFUND: 29.95
              finish_reason: stop
          usage:
            prompt_tokens: 273
            completion_tokens: 34
