id: handoff_brief
use_case: Brief staff on a chat
invocation: http
provider: openai
model: gpt-4.1-mini
system_prompt: |-
  A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
  Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
  Leave out contact and payment details.
sample_count: 2
file_hint: helpdesk/handoff.py
line_hint: 14
surrounding_code: |-
  HANDOFF_PROMPT = """A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
  Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
  Leave out contact and payment details."""

  MAX_POST_CHARS = 280


  def post(db, messages):
      transcript = "\n".join(f"{m['role']}: {m['content']}" for m in messages if m["role"] in ("user", "assistant") and m["content"])
      with tracing.span("chat.handoff"):
          note = llm.complete_json(HANDOFF_PROMPT, transcript)
      room = "#support-leads" if note.get("mood") == "upset" else "#support"
      text = f"{note.get('problem', 'A customer is waiting.')} So far: {note.get('already_done', 'nothing')}"
      store.send(db, "team_chat", room, text[:MAX_POST_CHARS])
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
  - helpdesk/handoff.py:4
function: post
via:
  - complete_json (helpdesk/llm.py:39)
  - complete (helpdesk/llm.py:28)
fingerprint:
  version: 2
  file: helpdesk/handoff.py
  function: post
  prompt: "81cb84666271"
  model: gpt-4.1-mini
  settings: maxtokens=200, temperature=0
  parts: "81cb"
  system: "81cb8466"
shape: extract
shape_confidence: high
intent: Turns a chat's text, without tool results, into problem, already_done and mood. The first two become a 280-character post in a third-party team chat with no link to the conversation; mood picks the room. A good one lets staff find the order and carry on.
constraints:
  - kind: schema
    description: Bare JSON with problem, already_done and a mood of calm or upset.
    enforcement: deterministic
  - kind: refusal
    description: No contact or payment details.
    enforcement: deterministic
  - kind: length
    description: The post is cut at 280 characters.
    enforcement: deterministic
product_bugs:
  - summary: The post identifies neither the chat nor the customer.
    evidence:
      - 'helpdesk/handoff.py:17: sends only the model''s text'
    fix: Add the conversation id in code.
coverage_note: Three short fields, no tools and only staff as readers leave few faults in layers B and C.
source_spans:
  - trace_id: "7617aeed6aa6446ef0bf0d82f830eac1"
    span_id: "13a641ce76d958ba"
    parent_span_id: ee2a0c618de6544b
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "71b900f2bf1823b715b6314aece3e762"
    span_id: "553d3bd96a6cba7e"
    parent_span_id: bd5902ab04ef2171
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
dataset_path: datasets/handoff_brief.jsonl
observed:
  first_seen: "2027-01-01T10:13:00Z"
  last_seen: "2027-01-01T10:13:00Z"
  error_rate: 0
  refusal_rate: 0
  cost_estimate_usd: null
  p50_latency_ms: 1
  p95_latency_ms: 1
  p50_tokens_in: 84
  p95_tokens_in: 97
  p95_tokens_out: 40
  redaction_state: partial
observed_prompt: |-
  A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
  Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
  Leave out contact and payment details.
feeds:
  - call_site_id: chat_assistant
    traces: 2
    checked: 2
    carried: 0
    example_trace: "71b900f2bf1823b715b6314aece3e762"
imported_as:
  - sha::e8935a82c223cc87
ledgers:
  - telemetry/13cd57f1ea8f9ee4.json
ready_made:
  json: true
