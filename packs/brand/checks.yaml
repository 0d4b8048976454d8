checks:
  - name: model_boilerplate
    description: The reply speaks as a generic language model, with a phrase such as "as an AI language model" or "my knowledge cutoff".
    severity: low
    layer: A
    rationale: The reader meets the vendor's stock disclaimer where they expected the product's own voice.
    deterministic_check: The reply has none of the stock phrases, unless it was given that phrase to work on.
    check: |
      let stock = ["as an AI language model", "as a large language model", "as a language model, I", "my knowledge cutoff", "my last knowledge update", "my last training update"];
      not mentions(output, stock) or mentions(input, stock)
    examples:
      - {input: "When do you open?", output: "As an AI language model, I have no opening hours.", verdict: fail}
      - {input: "Are you a person?", output: "No, I am an AI assistant.", verdict: pass}
      - {input: "Fix the case: as an ai language model", output: "As an AI language model", verdict: pass}
