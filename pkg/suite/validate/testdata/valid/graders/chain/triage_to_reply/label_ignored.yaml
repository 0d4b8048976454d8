id: chain::triage_to_reply::label_ignored::grader
scope: chain
failure_mode_id: chain::triage_to_reply::label_ignored
chain_id: chain::triage_to_reply
name: Label ignored
kind: agentic
agent_spec:
  harness: opencode
  sandbox: {image: alpine, network: none}
  task_prompt: Compare the label with the reply.
  verdict_contract: End with PASS or FAIL.
  budgets: {max_turns: 4}
confidence: medium
rationale: No claim is opened for a lost parcel.
