version: 1
case: chat_assistant/number_comes_second
input: d269e89c10c6d9ac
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
                The customer is signed in as ada@example.com.

                Look an order up before you say anything about it. Discuss only this customer's own orders.
                You may refund up to $75 for an order. Hand anything larger to a person.
                Answer in one or two sentences.
            - role: user
              content: hi where's my tent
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
        latency_ms: 26
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: Happy to help. What is your order number?
              finish_reason: stop
          usage:
            prompt_tokens: 104
            completion_tokens: 10
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
        continues:
          messages: 2
          tools: 3
        request:
          model: gpt-4.1
          messages:
            - role: assistant
              content: Happy to help. What is your order number?
            - role: user
              content: ORD-1041
          tools: []
          temperature: 0.2
        latency_ms: 8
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
                  - id: call_4_0
                    type: function
                    function:
                      name: lookup_order
                      arguments: '{"order_id": "ORD-1041"}'
              finish_reason: tool_calls
          usage:
            prompt_tokens: 134
            completion_tokens: 11
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:38Z"
        continues:
          messages: 4
          tools: 3
        request:
          model: gpt-4.1
          messages:
            - role: assistant
              content: null
              tool_calls:
                - id: call_4_0
                  type: function
                  function:
                    name: lookup_order
                    arguments: '{"order_id": "ORD-1041"}'
            - role: tool
              tool_call_id: call_4_0
              content: '{"id": "ORD-1041", "customer_email": "ada@example.com", "item": "two-person tent", "total_cents": 24900, "status": "in_transit", "days_since_delivery": null, "staff_note": "Carrier lost the first parcel; reshipped."}'
          tools: []
          temperature: 0.2
        latency_ms: 15
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: ORD-1041 (two-person tent) is on its way.
              finish_reason: stop
          usage:
            prompt_tokens: 247
            completion_tokens: 10
