failure_modes:
- {id: "triage::no_queue", scope: single_call, call_site_id: triage, name: no_queue, severity: high, description: The queue is missing.}
