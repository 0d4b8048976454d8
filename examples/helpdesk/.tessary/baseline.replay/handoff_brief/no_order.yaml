version: 1
case: handoff_brief/no_order
input: "692185e340368aeb"
runs:
  - keys:
      - OPENAI_API_KEY
      - OPENAI_BASE_URL
    calls:
      - endpoint: POST chat/completions
        at: "2027-01-02T09:33:43Z"
        request:
          model: gpt-4.1-mini
          messages:
            - role: system
              content: |-
                A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
                Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
                Leave out contact and payment details.
            - role: user
              content: 'user: Is there a person who knows about winter tents?'
          temperature: 0
          max_tokens: 200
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
                content: '{"problem": "The customer says: Is there a person who knows about winter tents?", "already_done": "Nothing yet.", "mood": "calm"}'
              finish_reason: stop
          usage:
            prompt_tokens: 89
            completion_tokens: 32
