chains:
  - id: chain::triage_to_reply
    name: Triage to reply
    call_site_ids: [triage, reply]
    detection_method: sequential_composition
    confidence: high
    rationale: The label is pasted into the prompt at desk.py:30.
    coverage_note: Only one word passes between them.
