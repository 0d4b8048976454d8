id: investigate_website_bug
use_case: Investigate a website complaint
invocation: cli_agent
provider: anthropic
model: sonnet
system_prompt: |-
  A customer of our shop reports a problem with the website. Search this repository for the cause.
  Write a short note for the engineers that names the file you suspect.
  End with one line: "VERDICT: bug", "VERDICT: works as designed" or "VERDICT: unclear".

  The customer wrote:
  $report
sample_count: 3
file_hint: helpdesk/bugs.py
line_hint: 14
surrounding_code: |-
  import shutil
  import subprocess

  from . import llm, store, tracing


  def investigate(db, report):
      prompt = llm.render("investigate.txt", report=report)
      with tracing.span("ticket.investigate"):
          with tracing.model_span("anthropic", "sonnet", [{"role": "user", "content": prompt}]) as attributes:
              done = subprocess.run(
                  [shutil.which("claude") or "claude", "-p", "--model", "sonnet", "--tools", "Read,Grep,Glob",
                   "--max-turns", "12", "--output-format", "json"],
                  input=prompt, cwd=os.environ.get("STOREFRONT_CHECKOUT", "."),
                  capture_output=True, encoding="utf-8", timeout=300, check=True)
              result = json.loads(done.stdout)
              note, usage = result["result"].strip(), result["usage"]
              attributes.update(tracing.reply_attributes(
                  {"role": "assistant", "content": note}, "stop", usage["input_tokens"], usage["output_tokens"]))
      if note.endswith("VERDICT: bug"):
          store.send(db, "bug_tracker", "storefront", note)
      return note
expected_spans:
  - match_field: name
    match_pattern: chat sonnet
    kind: span
    source: observed
  - match_field: model
    match_pattern: sonnet
    kind: span
    source: observed
discovered_at: "2027-01-01T10:58:11Z"
prompt_sources:
  - helpdesk/prompts/investigate.txt:1
function: investigate
fingerprint:
  version: 2
  file: helpdesk/bugs.py
  function: investigate
  prompt: b7fad7ceedc2
  model: sonnet
  parts: b7fa
  settings: command=claude -p --model sonnet --tools Read,Grep,Glob --max-turns 12 --output-format json
  constants: "5cf1fa eb7526"
  user: b7fad7ce
shape: agent_step
shape_confidence: high
intent: 'A read-only coding agent''s note on a website complaint. It is filed as it stands in a third-party tracker only if it ends with "VERDICT: bug", and is otherwise thrown away. A good note names the file and the cause, without customer data.'
constraints:
  - kind: format
    description: Ends with one of three exact verdicts.
    enforcement: deterministic
  - kind: citation
    description: Names the suspected file.
    enforcement: judge
product_bugs:
  - summary: A note without the bug verdict is stored nowhere.
    evidence:
      - 'helpdesk/inbox.py:22: the result is dropped'
    fix: Save the note on the ticket.
coverage_note: The output is a short note with one parsed line, and the agent can only read, so each layer has few faults.
user_prompt: |-
  A customer of our shop reports a problem with the website. Search this repository for the cause.
  Write a short note for the engineers that names the file you suspect.
  End with one line: "VERDICT: bug", "VERDICT: works as designed" or "VERDICT: unclear".

  The customer wrote:
  $report
source_spans:
  - trace_id: "591ab4eb19acc0fa3e59c51b87839f5f"
    span_id: "74e7ddb33cb93cf8"
    parent_span_id: "9390185e3b51f46f"
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "981673f797c7b017f641dc65e41ff228"
    span_id: "655bc2237bc07554"
    parent_span_id: b2065076d206e34f
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
  - trace_id: "5c9c199cbc70ed3b86b9e4dc32d513f9"
    span_id: c5e28db548bb0c33
    parent_span_id: a522b1878a26c3a6
    service_name: helpdesk
    timestamp: "2027-01-01T10:13:00Z"
dataset_path: datasets/investigate_website_bug.jsonl
observed:
  first_seen: "2027-01-01T10:13:00Z"
  last_seen: "2027-01-01T10:13:00Z"
  error_rate: 0
  refusal_rate: 0
  cost_estimate_usd: null
  p50_latency_ms: 32
  p95_latency_ms: 32
  p50_tokens_in: 83
  p95_tokens_in: 90
  p95_tokens_out: 38
  redaction_state: partial
observed_names:
  - ticket.investigate
imported_as:
  - sha::393195571d97495b
ledgers:
  - telemetry/4bc720430792295c.json
