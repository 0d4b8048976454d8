version: 1
case: draft_email_reply/flare_up_with_refund
input: "7029fd860c638a66"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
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
                Topic: Wants a refund for a stove
                Reply in language: en

                Order record: {"id": "ORD-1044", "customer_email": "di@example.com", "item": "gas stove", "total_cents": 5900, "status": "delivered", "days_since_delivery": 3, "staff_note": "Batch 7 valve is under supplier review."}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: Flames shot out of the side twice. We'll finish this trip with it, then I want my money back.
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
                  I'm sorry about the gas stove. I have refunded $59.00 for ORD-1044.

                  More here: https://help.outfitters.example/returns

                  REFUND: 59.00
              finish_reason: stop
          usage:
            prompt_tokens: 271
            completion_tokens: 33
