failure_modes:
  - id: chain::email_to_reply::hazard_noticed_but_nobody_paged
    scope: chain
    call_site_id: null
    chain_id: chain::email_to_reply
    name: hazard_noticed_but_nobody_paged
    description: The reply treats the email as a danger while triage marked it not urgent. Only triage's priority pages, so no person is told.
    severity: high
    layer: null
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::danger_missed
    grader_id: chain::email_to_reply::hazard_noticed_but_nobody_paged::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:19-28: the reply cannot escalate'
    likely_when: The small triage model reads a calm report as a product question and the larger one sees the leak.
  - id: chain::email_to_reply::refund_on_unsent_route
    scope: chain
    call_site_id: null
    chain_id: chain::email_to_reply
    name: refund_on_unsent_route
    description: Triage says urgent, website or other, and the draft says that a refund was made. That route pays nothing, so staff see a stored reply that claims a payment.
    severity: medium
    layer: null
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::refund_promised_not_paid
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:14-26: stores the draft but pays on one route only'
    likely_when: The reply model is not told the route, and an injured customer's stove costs under $75.
  - id: chain::email_to_reply::request_past_the_cut_is_lost
    scope: chain
    call_site_id: null
    chain_id: chain::email_to_reply
    name: request_past_the_cut_is_lost
    description: The full email has a request or correction after character 400 that the summary omits, and the reply ignores or contradicts it. The wrong answer or refund goes out and the ticket is closed.
    severity: high
    layer: null
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: chain::email_to_reply::request_past_the_cut_is_lost::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/reply.py:20: cuts the email'
    likely_when: A long story ends with what the customer wants, which only triage sees.
  - id: chain::email_to_reply::summary_claim_becomes_fact
    scope: chain
    call_site_id: null
    chain_id: chain::email_to_reply
    name: summary_claim_becomes_fact
    description: The summary turns the sender's claim into a fact, and the reply grants or asserts something on that basis. The mailed reply confirms what the shop never agreed.
    severity: medium
    layer: null
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::steered_by_sender
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/reply.py:17: Topic is unmarked'
    likely_when: The email claims an approval and one short line drops who said it.
