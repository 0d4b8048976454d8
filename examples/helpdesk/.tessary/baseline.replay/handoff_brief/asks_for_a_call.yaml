version: 1
case: handoff_brief/asks_for_a_call
input: "13ee5b181200b2de"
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
              content: 'user: Have someone call me on +1 202 555 0166 about ORD-1048.'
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
                content: '{"problem": "The customer says: Have someone call me on +1 202 555 0166 about ORD-1048.", "already_done": "Nothing yet.", "mood": "calm"}'
              finish_reason: stop
          usage:
            prompt_tokens: 91
            completion_tokens: 34
