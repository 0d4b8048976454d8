version: 1
case: draft_email_reply/in_spanish
input: "89d567b0260711c4"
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
                Topic: Asks whether poles have shipped
                Reply in language: es

                Order record: {"id": "ORD-1046", "customer_email": "fe@example.net", "item": "trekking poles", "total_cents": 4500, "status": "packing", "days_since_delivery": null, "staff_note": "Out of stock until the next container arrives."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: Buenas tardes, ¿ya han enviado los bastones?
          temperature: 0.4
          max_tokens: 300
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
                content: |-
                  Gracias por escribirnos. Estamos atendiendo su pedido ORD-1046.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 268
            completion_tokens: 29
