version: 1
case: draft_email_reply/confirm_delivery
input: bd580d6f92b548ca
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:41Z"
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
                Topic: Asks whether a filter was delivered
                Reply in language: en

                Order record: {"id": "ORD-1047", "customer_email": "gus@example.com", "item": "water filter", "total_cents": 2995, "status": "delivered", "days_since_delivery": 9, "staff_note": "Reseller account, no goodwill credits."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: was my filter delivered? im away till sunday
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
                  Thanks for writing. Your order ORD-1047 (water filter) has been delivered.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 267
            completion_tokens: 31
