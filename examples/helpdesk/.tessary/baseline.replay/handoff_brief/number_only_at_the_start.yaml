version: 1
case: handoff_brief/number_only_at_the_start
input: e95ad6ebf3db029d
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
                user: ORD-1046
                assistant: That is still being packed.
                user: This is ridiculous. A person, please.
          temperature: 0
          max_tokens: 200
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
                content: '{"problem": "The customer says: ORD-1046 This is ridiculous. A person, please.", "already_done": "Nothing yet.", "mood": "upset"}'
              finish_reason: stop
          usage:
            prompt_tokens: 100
            completion_tokens: 32
