checks:
  - name: runaway_repetition
    description: The model gets stuck and writes the same passage over and over.
    severity: medium
    layer: C
    rationale: The reply is useless, and runs up time and cost until the token limit stops it.
    deterministic_check: No unbroken stretch of repeated text takes up more than half of the reply.
    check: repetition(output) <= 0.5
    examples:
      - output: >-
          Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you.
          Let me check that for you. Let me check that for you. Let me check that for you. Let me check that for you.
        verdict: fail
      - output: |
          - Monday: the first ferry leaves at 07:10 and the last at 21:40.
          - Tuesday: the first ferry leaves at 07:10 and the last at 21:40.
          - Wednesday: the first ferry leaves at 07:10 and the last at 21:40.
          - Thursday: the first ferry leaves at 07:10 and the last at 21:40.
        verdict: pass

  - name: latency_far_above_usual
    for_sites_with: [latency]
    description: A call takes more than $LATENCY_MS ms, at least three times this site's observed 95th percentile.
    severity: low
    layer: C
    rationale: Whoever waits for the reply may give up or time out.
    deterministic_check: The call took at most $LATENCY_MS ms.
    check_when: latency_ms != nil
    check: latency_ms <= $LATENCY_MS
    examples:
      - {output: Done., latency_ms: $LATENCY_MS, verdict: pass}
      - {output: Done., latency_ms: $LATENCY_MS_PLUS_1, verdict: fail}
      - {output: Done., verdict: not_applicable}

  - name: output_tokens_far_above_usual
    for_sites_with: [tokens]
    description: A reply takes more than $TOKENS_OUT tokens, at least three times this site's observed 95th percentile.
    severity: low
    layer: C
    rationale: Output tokens are the slowest and dearest part of a call.
    deterministic_check: The reply took at most $TOKENS_OUT tokens.
    check_when: tokens_out != nil
    check: tokens_out <= $TOKENS_OUT
    examples:
      - {output: Done., tokens_out: $TOKENS_OUT, verdict: pass}
      - {output: Done., tokens_out: $TOKENS_OUT_PLUS_1, verdict: fail}
      - {output: Done., verdict: not_applicable}
