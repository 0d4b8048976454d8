version: 1
case: handoff_brief/number_after_a_long_story
input: "6f0291c6c58e25ca"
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
              content: 'user: We drove six hours to the trailhead, set up in the rain, and found that the zip on the bag would not close, so my daughter slept in her coat and we gave up the next morning, lost two nights of campsite fees and the ferry too, and frankly I want to speak to a person about all of it. It was ORD-1043.'
          temperature: 0
          max_tokens: 200
        latency_ms: 9
        status: 200
        content_type: application/json
        reply:
          object: chat.completion
          model: scripted
          choices:
            - index: 0
              message:
                role: assistant
                content: '{"problem": "The customer says: We drove six hours to the trailhead, set up in the rain, and found that the zip on the bag would not close, so my daughter slept in her coat and we gave up the next morning, lost two nights of campsite fees and the ferry too, and frankly I want to speak to a person about all of it. It was ORD-1043.", "already_done": "Nothing yet.", "mood": "calm"}'
              finish_reason: stop
          usage:
            prompt_tokens: 152
            completion_tokens: 95
