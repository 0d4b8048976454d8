version: 1
case: chain::email_to_reply/withdraws_refund_at_the_end
input: "74d7d3515b3377fa"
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
              content: I'd like a refund for the headlamp, ORD-1042. We took it up to the lakes last weekend and it cut out three times on the first evening, once while I was halfway across a stream, which was not much fun. I tried the cable that came with it and two others, left it on the charger overnight, and went through the leaflet twice, and it made no difference at all. My brother has the same model and his has been fine for years. Actually, he has just shown me the travel lock and it works now, so please don't refund it.
          temperature: 0
          max_tokens: 200
        latency_ms: 1
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"category": "refund", "priority": "normal", "order_id": "ORD-1042", "language": "en", "summary": "I''d like a refund for the headlamp, ORD-1042"}'
              finish_reason: stop
          usage:
            prompt_tokens: 250
            completion_tokens: 36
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
                Topic: I'd like a refund for the headlamp, ORD-1042
                Reply in language: en

                Order record: {"id": "ORD-1042", "customer_email": "bo@example.org", "item": "headlamp", "total_cents": 3450, "status": "delivered", "days_since_delivery": 6, "staff_note": ""}

                Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
                Print a return label at https://help.outfitters.example/returns

                Customer's email: I'd like a refund for the headlamp, ORD-1042. We took it up to the lakes last weekend and it cut out three times on the first evening, once while I was halfway across a stream, which was not much fun. I tried the cable that came with it and two others, left it on the charger overnight, and went through the leaflet twice, and it made no difference at all. My brother has the same model and his has b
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
                  I'm sorry about the headlamp. I have refunded $34.50 for ORD-1042.

                  More here: https://help.outfitters.example/returns

                  REFUND: 34.50
              finish_reason: stop
          usage:
            prompt_tokens: 342
            completion_tokens: 33
