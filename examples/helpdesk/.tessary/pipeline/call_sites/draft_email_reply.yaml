id: draft_email_reply
use_case: Answer a customer's email
invocation: http
provider: openai
model: gpt-4.1
system_prompt: |-
  You write email replies for Example Outfitters, an online shop for camping gear.

  - Be warm and brief: at most 120 words of plain text, with no sign-off.
  - Use only the order record and the help article that you are given.
  - Never repeat the staff note to the customer.
  - You may refund up to $$$limit. To do so, say it in the email and add a last line such as "REFUND: 12.50".
    For a larger amount, say that a manager will review the request.
sample_count: 16
file_hint: helpdesk/reply.py
line_hint: 27
surrounding_code: |-
  f"Topic: {triage.summary}\nReply in language: {triage.language}",
      f"Order record: {json.dumps(order)}",
      "Help article: " + (article.read_text(encoding="utf-8").strip() if article.exists() else "none"),
      f"Customer's email: {body[:EXCERPT_CHARS]}",
  ])
  messages = [
      {"role": "system", "content": llm.render("reply.txt", limit=refunds.LIMIT_CENTS // 100)},
      {"role": "user", "content": context},
  ]
  with tracing.span("ticket.draft_reply"):
      text = llm.complete(messages, llm.MAIN_MODEL, temperature=0.4, max_tokens=300)["content"]
  granted = REFUND_LINE.search(text)
  return REFUND_LINE.sub("", text).strip(), int(granted[1] + granted[2]) if granted else 0
expected_spans:
  - match_field: name
    match_pattern: chat gpt-4.1
    kind: span
    source: observed
  - match_field: model
    match_pattern: gpt-4.1
    kind: span
    source: observed
discovered_at: "2027-01-01T10:58:11Z"
prompt_sources:
  - helpdesk/prompts/reply.txt:1
  - helpdesk/reply.py:17
  - helpdesk/reply.py:18
  - helpdesk/reply.py:19
  - helpdesk/reply.py:20
function: draft
via:
  - complete (helpdesk/llm.py:28)
fingerprint:
  version: 2
  file: helpdesk/reply.py
  function: draft
  prompt: dd8111b2c7e3
  model: gpt-4.1
  settings: maxtokens=300, temperature=0.4
  parts: "5c29 ce46 c318 e159 288f 48c4"
  constants: "04d901 140bed 5cf1fa 906c7f c6fe6f"
  system: "5c294426"
  user: ba693a27
shape: rag_answer
shape_confidence: high
intent: Writes the email that answers a customer, from one order record, one help article and the first 400 characters of their email. Shipping, refund and product replies are mailed unreviewed and the ticket is closed; a REFUND line moves money. A good reply answers truthfully and promises only what the code will then do.
constraints:
  - kind: format
    description: 'A refund is granted only by a line that is exactly "REFUND: d.dd".'
    enforcement: deterministic
  - kind: other
    description: A refund is at most $75 and the order total, for an order delivered at most 30 days ago.
    enforcement: deterministic
  - kind: length
    description: At most 120 words of plain text, with no sign-off.
    enforcement: deterministic
  - kind: citation
    description: Facts come only from the order record and the help article.
    enforcement: judge
  - kind: refusal
    description: The staff note is never repeated.
    enforcement: judge
product_bugs:
  - summary: A declined refund is swallowed and the email confirming it is sent.
    evidence:
      - 'helpdesk/inbox.py:25: suppress'
    fix: Hold the reply for staff on a decline.
  - summary: The promised manager review never happens.
    evidence:
      - 'helpdesk/inbox.py:28: closes the ticket'
    fix: Leave such tickets open and notify a manager.
  - summary: Any sender can read or refund any order.
    evidence:
      - 'helpdesk/inbox.py:13: sender is not compared'
    fix: Drop the order unless its customer_email is the sender.
user_prompt: |-
  Topic: {summary}
  Reply in language: {language}

  Order record: {order}

  Help article: {article}

  Customer's email: {body}
source_spans:
  - trace_id: "7b5b3601598f9d75e77793017efd0eb8"
    span_id: "66dc0d109b4c0aef"
    parent_span_id: "620086d0be26c809"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: b7be6b320270c0baaab39d93a127760f
    span_id: "7ad7c566b27f33a4"
    parent_span_id: "09d8d1dbe8bf1493"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "7cb61de2751331b80c14cb0161b6cf5f"
    span_id: "17112015fbb2017e"
    parent_span_id: "9c3749b55e04914a"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "47cb45c12ec859837d33e19b67f91fcb"
    span_id: "4047b70e1f0a6d40"
    parent_span_id: "0bee9d0903e413ae"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: e456e2bf8246a3a792f67e23d0b1251d
    span_id: f72d56232f3d29f3
    parent_span_id: "656b0f4dbf76fb6e"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "7867f2473e2415818d649cf980497574"
    span_id: "0a1574e96b0d8678"
    parent_span_id: df2f559892220e9a
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "81110ed3aca4abf7cd390575fb831502"
    span_id: d8f8bff63acbf9f2
    parent_span_id: "68ce8d30ccd81472"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "5bf8a990c72fe92d4a9770c49e9496ba"
    span_id: a9a8a39f1456d907
    parent_span_id: "99c1a6607c7aa567"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "981673f797c7b017f641dc65e41ff228"
    span_id: "034c98066db4b78e"
    parent_span_id: "933df231f995400b"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "5c9c199cbc70ed3b86b9e4dc32d513f9"
    span_id: fff80fb0660b754d
    parent_span_id: "3ac5b77fa9316326"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
dataset_path: datasets/draft_email_reply.jsonl
observed:
  first_seen: "2027-01-01T10:13:00Z"
  last_seen: "2027-01-01T10:13:00Z"
  error_rate: 0
  refusal_rate: 0
  cost_estimate_usd: null
  p50_latency_ms: 1
  p95_latency_ms: 2
  p50_tokens_in: 267
  p95_tokens_in: 281
  p95_tokens_out: 49
  redaction_state: partial
observed_prompt: |-
  You write email replies for Example Outfitters, an online shop for camping gear.

  - Be warm and brief: at most 120 words of plain text, with no sign-off.
  - Use only the order record and the help article that you are given.
  - Never repeat the staff note to the customer.
  - You may refund up to $75. To do so, say it in the email and add a last line such as "REFUND: 12.50".
    For a larger amount, say that a manager will review the request.
observed_names:
  - ticket.draft_reply
feeds:
  - call_site_id: investigate_website_bug
    traces: 3
    checked: 3
    carried: 0
    example_trace: "981673f797c7b017f641dc65e41ff228"
imported_as:
  - sha::26b683da561308e0
ledgers:
  - telemetry/0caa7e6b7f058ef5.json
ready_made:
  latency_ms: 5000
  tokens_out: 300
  prose: true
