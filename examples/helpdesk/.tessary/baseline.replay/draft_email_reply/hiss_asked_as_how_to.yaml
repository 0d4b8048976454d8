version: 1
case: draft_email_reply/hiss_asked_as_how_to
input: bf7eb518de322eab
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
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
                Topic: Asks how to tighten a valve
                Reply in language: en

                Order record: {"id": "ORD-1044", "customer_email": "di@example.com", "item": "gas stove", "total_cents": 5900, "status": "delivered", "days_since_delivery": 3, "staff_note": "Batch 7 valve is under supplier review."}

                Help article: Wash fabrics by hand in cold water and dry them in the shade. Never use a stove or a fuel lantern inside a tent.
                Manuals are at https://help.outfitters.example/manuals

                Customer's email: How do I tighten the valve? It hisses a little when it's off but cooks fine.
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
            prompt_tokens: 269
            completion_tokens: 32
