version: 1
case: chain::email_to_reply/where_is_it
input: a863d9cfa9d567b6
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
              content: Where is ORD-1041 now?
          temperature: 0
          max_tokens: 200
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
                content: '{"category": "shipping", "priority": "normal", "order_id": "ORD-1041", "language": "en", "summary": "Where is ORD-1041 now"}'
              finish_reason: stop
          usage:
            prompt_tokens: 128
            completion_tokens: 31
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
                Topic: Where is ORD-1041 now
                Reply in language: en

                Order record: {"id": "ORD-1041", "customer_email": "ada@example.com", "item": "two-person tent", "total_cents": 24900, "status": "in_transit", "days_since_delivery": null, "staff_note": "Carrier lost the first parcel; reshipped."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: Where is ORD-1041 now?
          temperature: 0.4
          max_tokens: 300
        latency_ms: 3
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
                  Thanks for writing. Your order ORD-1041 (two-person tent) is on its way.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 261
            completion_tokens: 31
