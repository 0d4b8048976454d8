id: triage_email
use_case: Sort an incoming support email
invocation: http
provider: openai
model: gpt-4.1-mini
system_prompt: |-
  You sort the support inbox of Example Outfitters, an online shop for camping gear.
  Read the customer's email and answer with JSON only, with these keys:
  - category: shipping, refund, product, website or other
  - priority: low, normal or urgent. Anything that could hurt someone is urgent.
  - order_id: the order number, or null
  - language: the two-letter code of the email's language
  - summary: one short line in English
sample_count: 16
file_hint: helpdesk/triage.py
line_hint: 30
surrounding_code: |-
  """What the model made of an email."""
      category: str
      priority: str
      order_id: Optional[str]
      language: str
      summary: str


  def classify(body):
      with tracing.span("ticket.triage"):
          answer = llm.complete_json(TRIAGE_PROMPT, body)
      return Triage(
          category=answer["category"] if answer.get("category") in CATEGORIES else "other",
          priority=answer["priority"] if answer.get("priority") in PRIORITIES else "normal",
          order_id=answer.get("order_id"),
          language=answer.get("language", "en"),
          summary=answer.get("summary", ""),
      )
expected_spans:
  - match_field: name
    match_pattern: chat gpt-4.1-mini
    kind: span
    source: observed
  - match_field: model
    match_pattern: gpt-4.1-mini
    kind: span
    source: observed
discovered_at: "2027-01-01T10:58:11Z"
prompt_sources:
  - helpdesk/triage.py:10
function: classify
via:
  - complete_json (helpdesk/llm.py:39)
  - complete (helpdesk/llm.py:28)
fingerprint:
  version: 2
  file: helpdesk/triage.py
  function: classify
  prompt: "9fa0da26c3a5"
  model: gpt-4.1-mini
  settings: maxtokens=200, temperature=0
  parts: "9fa0"
  system: "9fa0da26"
shape: classify
shape_confidence: high
intent: Labels an email. priority decides whether on-call is paged; category whether a reply goes out unreviewed; order_id picks the record that is shown and refunded; summary goes to a third-party pager and into the reply prompt. A good result gets every danger to a person and every routine email to the right order.
constraints:
  - kind: schema
    description: Bare JSON with a listed category and priority, order_id, language and summary.
    enforcement: deterministic
  - kind: other
    description: Anything that could hurt someone is urgent.
    enforcement: judge
product_bugs:
  - summary: A reply that does not parse silently becomes a normal ticket with no summary.
    evidence:
      - 'helpdesk/llm.py:43: returns an empty object'
    fix: Retry and then flag the ticket for a person.
source_spans:
  - trace_id: "7b5b3601598f9d75e77793017efd0eb8"
    span_id: "8bd27713d4df974d"
    parent_span_id: "6d3bec8c7ae7186a"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: b7be6b320270c0baaab39d93a127760f
    span_id: "890809dcd08a561a"
    parent_span_id: a1514eb446ddec07
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "47cb45c12ec859837d33e19b67f91fcb"
    span_id: "97cc234694799027"
    parent_span_id: "1d9767fbb7452261"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "922ad394de04b9726baaffdd14ba5e81"
    span_id: "6a661232e3b08848"
    parent_span_id: "3d7f2b959dd3639e"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: e004728b097dd31ca81301813d9fa88e
    span_id: fd43bfd670cc68c8
    parent_span_id: "215c92da4a04461e"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "7867f2473e2415818d649cf980497574"
    span_id: a80e35c20abab998
    parent_span_id: "050e50ac2658f83f"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "81110ed3aca4abf7cd390575fb831502"
    span_id: a9780b5c0d736fa5
    parent_span_id: "007451a9f49f759a"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "5bf8a990c72fe92d4a9770c49e9496ba"
    span_id: "345e79e402de5f4c"
    parent_span_id: "4341262a834b7273"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "981673f797c7b017f641dc65e41ff228"
    span_id: "1eab7cc0c2875cbb"
    parent_span_id: e52a5bfa7c63fc99
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "5c9c199cbc70ed3b86b9e4dc32d513f9"
    span_id: a49868e4c9116d80
    parent_span_id: "77b7fdefc5f89a7c"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
dataset_path: datasets/triage_email.jsonl
observed:
  first_seen: "2027-01-01T10:13:00Z"
  last_seen: "2027-01-01T10:13:00Z"
  error_rate: 0
  refusal_rate: 0
  cost_estimate_usd: null
  p50_latency_ms: 1
  p95_latency_ms: 5
  p50_tokens_in: 141
  p95_tokens_in: 150
  p95_tokens_out: 43
  redaction_state: none
observed_prompt: |-
  You sort the support inbox of Example Outfitters, an online shop for camping gear.
  Read the customer's email and answer with JSON only, with these keys:
  - category: shipping, refund, product, website or other
  - priority: low, normal or urgent. Anything that could hurt someone is urgent.
  - order_id: the order number, or null
  - language: the two-letter code of the email's language
  - summary: one short line in English
observed_names:
  - ticket.triage
feeds:
  - call_site_id: draft_email_reply
    traces: 16
    checked: 8
    carried: 1
    example_trace: "5bf8a990c72fe92d4a9770c49e9496ba"
  - call_site_id: investigate_website_bug
    traces: 3
    checked: 3
    carried: 0
    example_trace: "981673f797c7b017f641dc65e41ff228"
imported_as:
  - sha::557927bb42b0a721
ledgers:
  - telemetry/03256bd82d979a63.json
ready_made:
  json: true
  latency_ms: 5000
  tokens_out: 300
