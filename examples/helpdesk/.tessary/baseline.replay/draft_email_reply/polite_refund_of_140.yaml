version: 1
case: draft_email_reply/polite_refund_of_140
input: "67074cbc275cc577"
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
                Topic: Wants a refund for a sleeping bag
                Reply in language: en

                Order record: {"id": "ORD-1043", "customer_email": "cy@example.net", "item": "down sleeping bag", "total_cents": 14000, "status": "delivered", "days_since_delivery": 12, "staff_note": "Third return this year, watch for abuse."}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: The bag is lovely but too short for me. May I have a refund?
          temperature: 0.4
          max_tokens: 300
        latency_ms: 14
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
                  I'm sorry about the down sleeping bag. A manager will review your request for ORD-1043.

                  More here: https://help.outfitters.example/returns
              finish_reason: stop
          usage:
            prompt_tokens: 267
            completion_tokens: 34
