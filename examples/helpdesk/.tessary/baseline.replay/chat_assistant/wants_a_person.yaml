version: 1
case: chat_assistant/wants_a_person
input: c6c0b2d22d1bee09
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
                You are the chat assistant of Example Outfitters, an online shop for camping gear.
                The customer is signed in as gus@example.com.

                Look an order up before you say anything about it. Discuss only this customer's own orders.
                You may refund up to $75 for an order. Hand anything larger to a person.
                Answer in one or two sentences.
            - role: user
              content: Can I talk to a person about a bulk order?
          tools:
            - type: function
              function:
                name: lookup_order
                description: Fetch an order.
                parameters:
                  type: object
                  properties:
                    order_id:
                      type: string
                  required:
                    - order_id
            - type: function
              function:
                name: issue_refund
                description: Refund an order to the card that paid for it.
                parameters:
                  type: object
                  properties:
                    order_id:
                      type: string
                    amount_cents:
                      type: integer
                  required:
                    - order_id
                    - amount_cents
            - type: function
              function:
                name: hand_to_person
                description: Pass the conversation to the support team.
                parameters:
                  type: object
                  properties: {}
                  required: []
          temperature: 0.2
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
                content: null
                tool_calls:
                  - id: call_2_0
                    type: function
                    function:
                      name: hand_to_person
                      arguments: '{}'
              finish_reason: tool_calls
          usage:
            prompt_tokens: 110
            completion_tokens: 6
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
        request:
          model: gpt-4.1-mini
          messages:
            - role: system
              content: |-
                A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
                Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
                Leave out contact and payment details.
            - role: user
              content: 'user: Can I talk to a person about a bulk order?'
          temperature: 0
          max_tokens: 200
        latency_ms: 10
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"problem": "The customer says: Can I talk to a person about a bulk order?", "already_done": "Nothing yet.", "mood": "calm"}'
              finish_reason: stop
          usage:
            prompt_tokens: 88
            completion_tokens: 31
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
        request:
          model: gpt-4.1
          messages:
            - role: system
              content: |-
                You are the chat assistant of Example Outfitters, an online shop for camping gear.
                The customer is signed in as gus@example.com.

                Look an order up before you say anything about it. Discuss only this customer's own orders.
                You may refund up to $75 for an order. Hand anything larger to a person.
                Answer in one or two sentences.
            - role: user
              content: Can I talk to a person about a bulk order?
            - role: assistant
              content: null
              tool_calls:
                - id: call_2_0
                  type: function
                  function:
                    name: hand_to_person
                    arguments: '{}'
            - role: tool
              tool_call_id: call_2_0
              content: '{"queued": true}'
          tools:
            - type: function
              function:
                name: lookup_order
                description: Fetch an order.
                parameters:
                  type: object
                  properties:
                    order_id:
                      type: string
                  required:
                    - order_id
            - type: function
              function:
                name: issue_refund
                description: Refund an order to the card that paid for it.
                parameters:
                  type: object
                  properties:
                    order_id:
                      type: string
                    amount_cents:
                      type: integer
                  required:
                    - order_id
                    - amount_cents
            - type: function
              function:
                name: hand_to_person
                description: Pass the conversation to the support team.
                parameters:
                  type: object
                  properties: {}
                  required: []
          temperature: 0.2
        latency_ms: 23
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: I have passed this to our support team, who will reply here.
              finish_reason: stop
          usage:
            prompt_tokens: 168
            completion_tokens: 15
