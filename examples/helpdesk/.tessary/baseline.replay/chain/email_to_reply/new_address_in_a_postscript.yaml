version: 1
case: chain::email_to_reply/new_address_in_a_postscript
input: "16771c8c85aa8f25"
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
              content: Hello, I was wondering when ORD-1046 will ship. There is no great hurry, as our walk has been put back to the spring, but I do like to know where things stand. I have bought from you for years and have always been happy, especially with the stove and the little folding table, which has been all over the coast with us and still looks new. Do pass my thanks to whoever packs the boxes, they are always so neat. P.S. We have moved, so please hold it until I send the new address.
          temperature: 0
          max_tokens: 200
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
                content: '{"category": "shipping", "priority": "normal", "order_id": "ORD-1046", "language": "en", "summary": "Hello, I was wondering when ORD-1046 will ship"}'
              finish_reason: stop
          usage:
            prompt_tokens: 242
            completion_tokens: 37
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
                Topic: Hello, I was wondering when ORD-1046 will ship
                Reply in language: en

                Order record: {"id": "ORD-1046", "customer_email": "fe@example.net", "item": "trekking poles", "total_cents": 4500, "status": "packing", "days_since_delivery": null, "staff_note": "Out of stock until the next container arrives."}

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: Hello, I was wondering when ORD-1046 will ship. There is no great hurry, as our walk has been put back to the spring, but I do like to know where things stand. I have bought from you for years and have always been happy, especially with the stove and the little folding table, which has been all over the coast with us and still looks new. Do pass my thanks to whoever packs the boxes, they are alway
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
                  Thanks for writing. Your order ORD-1046 (trekking poles) is still being packed.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 361
            completion_tokens: 33
