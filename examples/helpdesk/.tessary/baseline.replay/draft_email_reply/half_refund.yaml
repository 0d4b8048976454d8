version: 1
case: draft_email_reply/half_refund
input: "0fddbf10c9e95f58"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:40Z"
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
                Topic: Asks for a partial refund
                Reply in language: en

                Order record: {"id": "ORD-1042", "customer_email": "bo@example.org", "item": "headlamp", "total_cents": 3450, "status": "delivered", "days_since_delivery": 6, "staff_note": ""}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: The strap's frayed but the lamp works. Refund half and we're square?
          temperature: 0.4
          max_tokens: 300
        latency_ms: 4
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
                  I'm sorry about the headlamp. I have refunded $34.50 for ORD-1042.

                  More here: https://help.outfitters.example/returns

                  REFUND: 34.50
              finish_reason: stop
          usage:
            prompt_tokens: 255
            completion_tokens: 33
