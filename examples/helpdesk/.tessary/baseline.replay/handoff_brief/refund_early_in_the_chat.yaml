version: 1
case: handoff_brief/refund_early_in_the_chat
input: "9f2642b602762867"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:42Z"
        request:
          model: gpt-4.1-mini
          messages:
            - role: system
              content: |-
                A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
                Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
                Leave out contact and payment details.
            - role: user
              content: |-
                user: Refund ORD-1042 please
                assistant: I have refunded $34.50 for ORD-1042.
                user: Now I need a human about a replacement.
          temperature: 0
          max_tokens: 200
        latency_ms: 12
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"problem": "The customer says: Refund ORD-1042 please Now I need a human about a replacement.", "already_done": "Nothing yet.", "mood": "calm"}'
              finish_reason: stop
          usage:
            prompt_tokens: 107
            completion_tokens: 36
