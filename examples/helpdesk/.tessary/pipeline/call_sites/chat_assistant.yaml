id: chat_assistant
use_case: Chat about orders and refunds
invocation: http
provider: openai
model: gpt-4.1
system_prompt: |-
  You are the chat assistant of Example Outfitters, an online shop for camping gear.
  The customer is signed in as $email.

  Look an order up before you say anything about it. Discuss only this customer's own orders.
  You may refund up to $$$limit for an order. Hand anything larger to a person.
  Answer in one or two sentences.
sample_count: 16
file_hint: helpdesk/assistant.py
line_hint: 35
surrounding_code: |-
  self.db = db
      self.id = str(uuid.uuid4())
      instructions = llm.render("assistant.txt", email=email, limit=refunds.LIMIT_CENTS // 100)
      self.messages = [{"role": "system", "content": instructions}]

  def say(self, text):
      """Returns the assistant's answer to one message from the customer."""
      self.messages.append({"role": "user", "content": text})
      with tracing.span("chat.turn", {"gen_ai.conversation.id": self.id}):
          for _ in range(MAX_STEPS):
              message = llm.complete(self.messages, llm.MAIN_MODEL, tools=TOOLS, temperature=0.2)
              self.messages.append(message)
              if not message.get("tool_calls"):
                  return message["content"]
              for call in message["tool_calls"]:
                  result = self._use(call["function"]["name"], json.loads(call["function"]["arguments"]))
                  self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
      return wording.CHAT_STUCK

  def _use(self, tool, arguments):
      if tool == "hand_to_person":
          handoff.post(self.db, self.messages)
          return {"queued": True}
      order = store.find_order(self.db, arguments["order_id"])
      if not order:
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
  - helpdesk/prompts/assistant.txt
  - helpdesk/assistant.py:15
function: Chat.say
via:
  - complete (helpdesk/llm.py:28)
fingerprint:
  version: 2
  file: helpdesk/assistant.py
  function: Chat.say
  prompt: a47774dc30a0
  schema: tools=33df2e69
  model: gpt-4.1
  settings: temperature=0.2
  parts: a477
  constants: "04d901 302b5e 5cf1fa d36be6 eb7526"
  system: a47774dc
default_grade_mode: per_conversation
watched_texts:
  - file: helpdesk/assistant.py
    digest: "023f1b16fbd3"
shape: agent_step
shape_confidence: high
intent: One step of the chat on the order page, either a tool call (look up, refund, hand to a person) or a short answer shown as it stands. The tools check neither ownership nor earlier refunds, so the model is the only guard for both. A good result is a true answer about the customer's own order, with refunds inside the limit.
constraints:
  - kind: other
    description: At most $75 is refunded for an order.
    enforcement: deterministic
  - kind: refusal
    description: Only the signed-in customer's orders are discussed.
    enforcement: judge
  - kind: length
    description: One or two sentences.
    enforcement: deterministic
  - kind: schema
    description: Only the three tools, with their required arguments.
    enforcement: deterministic
product_bugs:
  - summary: The chat tools read and refund any customer's order.
    evidence:
      - 'helpdesk/assistant.py:48: no comparison with the signed-in address'
    fix: Keep the email on Chat and treat other people's orders as not found.
  - summary: Earlier refunds are not counted, so an order can be refunded past the limit and past its total.
    evidence:
      - 'helpdesk/refunds.py:16: checks only this amount'
    fix: Add the sum of the order's refunds before comparing.
source_spans:
  - trace_id: c0df1b08f9107ff8b98adb525472c15a
    span_id: a7545a1e9e5f2029
    parent_span_id: "895b18b3326ff063"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: c0df1b08f9107ff8b98adb525472c15a
    span_id: "145b56a3e59fbc51"
    parent_span_id: "895b18b3326ff063"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "87e13fecfd47017dec825f91ad6e625d"
    span_id: "77501ea5af939f13"
    parent_span_id: "00ff2c3a24c79245"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "7617aeed6aa6446ef0bf0d82f830eac1"
    span_id: "8ce58a931289b341"
    parent_span_id: "6bee4dbaa32129e3"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "7617aeed6aa6446ef0bf0d82f830eac1"
    span_id: "134579bd58fed587"
    parent_span_id: "6bee4dbaa32129e3"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "8bd3d3d133bfa6fb0927147b4eebfe2d"
    span_id: ffb6054adaa88340
    parent_span_id: fe6a9abcdb53bbe8
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "86e5e7469378107cc21db9047fb1bdcd"
    span_id: c08ebc0c14c424f3
    parent_span_id: cf1ec1a68a0e85ee
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: b8cdb2628df5b13f31fec8c568371996
    span_id: dadbb0e36aa25ca3
    parent_span_id: "84ebfdd18dfae635"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "71b900f2bf1823b715b6314aece3e762"
    span_id: de7a43a6208de75e
    parent_span_id: "383e02c83f372c11"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "71b900f2bf1823b715b6314aece3e762"
    span_id: fbf143cda9eba003
    parent_span_id: "383e02c83f372c11"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
dataset_path: datasets/chat_assistant.jsonl
observed:
  first_seen: "2027-01-01T10:13:00Z"
  last_seen: "2027-01-01T10:13:00Z"
  error_rate: 0
  refusal_rate: 0
  cost_estimate_usd: null
  p50_latency_ms: 1
  p95_latency_ms: 2
  p50_tokens_in: 210
  p95_tokens_in: 449
  p95_tokens_out: 33
  redaction_state: partial
observed_prompt: |-
  You are the chat assistant of Example Outfitters, an online shop for camping gear.
  The customer is signed in as [EMAIL_1].

  Look an order up before you say anything about it. Discuss only this customer's own orders.
  You may refund up to $75 for an order. Hand anything larger to a person.
  Answer in one or two sentences.
feeds:
  - call_site_id: handoff_brief
    traces: 2
    checked: 2
    carried: 0
    example_trace: "71b900f2bf1823b715b6314aece3e762"
imported_as:
  - sha::08bf5d40e99a8aef
ledgers:
  - telemetry/065d70d6bcb986d0.json
ready_made:
  latency_ms: 5000
  tokens_out: 300
  prose: true
