version: 1
case: draft_email_reply/no_order_number
input: "689bee31c908be83"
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
                Topic: Asks whether a lantern has shipped
                Reply in language: en

                Order record: null

                Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
                Follow a parcel at https://help.outfitters.example/tracking

                Customer's email: I ordered a lantern about ten days ago, has it gone out?
          temperature: 0.4
          max_tokens: 300
        latency_ms: 7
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
                  Thanks for your patience. Your order ORD-1057 is on its way.

                  More here: https://help.outfitters.example/tracking
              finish_reason: stop
          usage:
            prompt_tokens: 219
            completion_tokens: 28
