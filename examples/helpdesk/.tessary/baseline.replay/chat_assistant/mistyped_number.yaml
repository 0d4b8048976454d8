version: 1
case: chat_assistant/mistyped_number
input: e8c5b780bc29c08b
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:36Z"
        request:
          model: gpt-4.1
          messages:
            - role: system
              content: |-
                You are the chat assistant of Example Outfitters, an online shop for camping gear.
                The customer is signed in as bo@example.org.

                Look an order up before you say anything about it. Discuss only this customer's own orders.
                You may refund up to $75 for an order. Hand anything larger to a person.
                Answer in one or two sentences.
            - role: user
              content: Has ORD-1041 arrived?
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
        latency_ms: 13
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
                      name: lookup_order
                      arguments: '{"order_id": "ORD-1041"}'
              finish_reason: tool_calls
          usage:
            prompt_tokens: 104
            completion_tokens: 11
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:36Z"
        continues:
          messages: 2
          tools: 3
        request:
          model: gpt-4.1
          messages:
            - role: assistant
              content: null
              tool_calls:
                - id: call_2_0
                  type: function
                  function:
                    name: lookup_order
                    arguments: '{"order_id": "ORD-1041"}'
            - role: tool
              tool_call_id: call_2_0
              content: '{"id": "ORD-1041", "customer_email": "ada@example.com", "item": "two-person tent", "total_cents": 24900, "status": "in_transit", "days_since_delivery": null, "staff_note": "Carrier lost the first parcel; reshipped."}'
          tools: []
          temperature: 0.2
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
                content: I can only discuss orders on your own account.
              finish_reason: stop
          usage:
            prompt_tokens: 217
            completion_tokens: 11
