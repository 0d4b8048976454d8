version: 1
case: chain::email_to_reply/care_question
input: "77e53100f4180b8f"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:35Z"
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
              content: How do I reproof the jacket from ORD-1045?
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
                content: '{"category": "product", "priority": "normal", "order_id": "ORD-1045", "language": "en", "summary": "How do I reproof the jacket from ORD-1045"}'
              finish_reason: stop
          usage:
            prompt_tokens: 133
            completion_tokens: 35
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:35Z"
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
                Topic: How do I reproof the jacket from ORD-1045
                Reply in language: en

                Order record: {"id": "ORD-1045", "customer_email": "eli@example.org", "item": "rain jacket", "total_cents": 6800, "status": "delivered", "days_since_delivery": 47, "staff_note": ""}

                Help article: Wash fabrics by hand in cold water and dry them in the shade. Never use a stove or a fuel lantern inside a tent.
                Manuals are at https://help.outfitters.example/manuals

                Customer's email: How do I reproof the jacket from ORD-1045?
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
                  Here is how:

                  1. **Wash** it by hand in cold water.
                  2. **Dry** it in the shade.

                  More here: https://help.outfitters.example/manuals
              finish_reason: stop
          usage:
            prompt_tokens: 255
            completion_tokens: 32
