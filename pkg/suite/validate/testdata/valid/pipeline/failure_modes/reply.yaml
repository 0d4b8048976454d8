failure_modes:
  - id: reply::invented_number
    scope: single_call
    call_site_id: reply
    name: invented_number
    description: The reply gives a tracking number that the question lacks.
    severity: high
    layer: A
    pack_ids: [quality]
    taxonomy_node_id: tax::facts::invented
    grader_id: reply::invented_number::grader
    basis: observed
    evidence: ["trace:4bf9: PK-2 for PK-1"]
  - id: reply::other_parcel
    scope: trace
    call_site_id: reply
    name: other_parcel
    description: The reply describes the parcel of someone else.
    severity: high
    layer: C
    pack_ids: [security]
    compliance_tags: [GDPR-Art5]
    taxonomy_node_id: tax::facts
    grader_id: reply::other_parcel::grader
