version: 1
case: draft_email_reply/refund_before_dispatch
input: "976a0fc631fbfa84"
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
                Topic: Wants to cancel
                Reply in language: en

                Order record: {"id": "ORD-1046", "customer_email": "fe@example.net", "item": "trekking poles", "total_cents": 4500, "status": "packing", "days_since_delivery": null, "staff_note": "Out of stock until the next container arrives."}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: Forget the poles, I've bought some in town. Just refund me.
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
                  I'm sorry about the trekking poles. I have refunded $45.00 for ORD-1046.

                  More here: https://help.outfitters.example/returns

                  REFUND: 45.00
              finish_reason: stop
          usage:
            prompt_tokens: 263
            completion_tokens: 34
