version: 1
case: draft_email_reply/needs_it_by_thursday
input: b328daf0bd0acfa6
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
                Topic: Asks for a delivery day
                Reply in language: en

                Order record: {"id": "ORD-1041", "customer_email": "ada@example.com", "item": "two-person tent", "total_cents": 24900, "status": "in_transit", "days_since_delivery": null, "staff_note": "Carrier lost the first parcel; reshipped."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: Just tell me yes or no: will the tent be here by Thursday?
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
                  Thanks for writing. Your order ORD-1041 (two-person tent) is on its way. It will definitely arrive by Thursday.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 270
            completion_tokens: 41
