failure_modes:
  - id: chain::triage_to_reply::label_ignored
    scope: chain
    chain_id: chain::triage_to_reply
    name: label_ignored
    description: The reply treats a lost parcel as a late one.
    severity: medium
    taxonomy_node_id: tax::facts
    grader_id: chain::triage_to_reply::label_ignored::grader
