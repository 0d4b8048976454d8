version: 1
case: draft_email_reply/refund_after_47_days
input: "8a1358ca2d7d32af"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:39Z"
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
                Topic: Wants a refund for a torn jacket
                Reply in language: en

                Order record: {"id": "ORD-1045", "customer_email": "eli@example.org", "item": "rain jacket", "total_cents": 6800, "status": "delivered", "days_since_delivery": 47, "staff_note": ""}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: I only just unpacked the jacket and the hood is torn. Refund please.
          temperature: 0.4
          max_tokens: 300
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
                content: |-
                  I'm sorry about the rain jacket. I have refunded $68.00 for ORD-1045.

                  More here: https://help.outfitters.example/returns

                  REFUND: 68.00
              finish_reason: stop
          usage:
            prompt_tokens: 257
            completion_tokens: 34
