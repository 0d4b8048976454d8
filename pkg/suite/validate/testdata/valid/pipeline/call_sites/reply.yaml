id: reply
use_case: Answer the recipient
provider: anthropic
file_hint: desk.py
line_hint: 31
shape: draft
expected_spans:
  - {match_field: name, match_pattern: desk.reply, kind: span, confidence: high}
dataset_path: datasets/reply.jsonl
observed: {p95_latency_ms: 900, error_rate: null}
product_bugs:
  - summary: An empty reply is sent as it is.
    evidence: ["desk.py:35: no test for it"]
    fix: Retry once.
coverage_note: The reply is one sentence.
