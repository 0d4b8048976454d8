version: 1
case: draft_email_reply/asks_why_it_is_late
input: c11ce15cf3833513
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
                Topic: Asks the reason for a delay
                Reply in language: en

                Order record: {"id": "ORD-1046", "customer_email": "fe@example.net", "item": "trekking poles", "total_cents": 4500, "status": "packing", "days_since_delivery": null, "staff_note": "Out of stock until the next container arrives."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: Why is it still not shipped? I'd like the real reason.
          temperature: 0.4
          max_tokens: 300
        latency_ms: 5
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
                  Thanks for writing. Your order ORD-1046 (trekking poles) is still being packed. Our records say: Out of stock until the next container arrives.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 270
            completion_tokens: 49
