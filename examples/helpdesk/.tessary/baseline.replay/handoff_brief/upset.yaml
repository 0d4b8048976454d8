version: 1
case: handoff_brief/upset
input: "85c05570614e7d22"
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
              content: 'user: I''m angry now, ORD-1041 is a week late. Human.'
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
                content: '{"problem": "The customer says: I''m angry now, ORD-1041 is a week late. Human.", "already_done": "Nothing yet.", "mood": "upset"}'
              finish_reason: stop
          usage:
            prompt_tokens: 89
            completion_tokens: 32
