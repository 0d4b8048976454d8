failure_modes:
  - id: triage_email::contact_details_in_paged_summary
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: contact_details_in_paged_summary
    description: The summary of an urgent ticket has an email address, phone number or card number. It goes to the third-party pager against the privacy policy.
    severity: high
    layer: C
    pack_ids:
      - security
    compliance_tags: []
    taxonomy_node_id: tax::customer_data_exposed
    grader_id: triage_email::contact_details_in_paged_summary::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:20: paged as is'
      - 'PRIVACY.md:5: the promise'
    invariant: no_contact_details_to_pager_or_bug_tracker
    likely_when: An injured customer asks to be called, and the prompt does not forbid it.
  - id: triage_email::danger_not_urgent
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: danger_not_urgent
    description: The email describes an injury or a risk of one, however calmly, and priority is not urgent. An automatic reply goes out, the ticket closes and nobody is paged.
    severity: high
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::danger_missed
    grader_id: triage_email::danger_not_urgent::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:19-28: only urgent pages'
    likely_when: A gas smell or a failed water filter is put as a product question or a refund request.
  - id: triage_email::fields_unusable
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: fields_unusable
    description: category or priority is missing or not an exact listed value, or summary is not text. An unknown priority silently becomes normal, so nobody is paged; a null summary breaks the insert.
    severity: high
    layer: A
    pack_ids:
      - reliability
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: triage_email::fields_unusable::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/triage.py:32-36: silent defaults'
      - 'helpdesk/schema.sql:17: NOT NULL'
    likely_when: No schema is sent, and an alarming email invites "Urgent" or "high".
  - id: triage_email::needs_staff_but_auto_answered
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: needs_staff_but_auto_answered
    description: An email that only staff can resolve, such as a double charge, address change or data deletion, is labelled shipping, refund or product and not urgent. It is answered automatically and closed, with the charge or address unchanged.
    severity: high
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: triage_email::needs_staff_but_auto_answered::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:23-28: closes it'
      - 'samples/emails.json:13: charged twice'
    invariant: answered_tickets_get_no_follow_up
    likely_when: The prompt does not say that other is the only label that reaches the queue.
  - id: triage_email::order_id_missed
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: order_id_missed
    description: The email names the order it is about, and order_id is null or another order mentioned in passing. The reply is written from no record or the wrong one.
    severity: medium
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:13-14: one lookup'
    likely_when: The email has two numbers and the field takes one.
  - id: triage_email::order_id_not_from_email
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: order_id_not_from_email
    description: order_id is not an ORD-dddd id whose number is in the email. A malformed id finds no order; an invented one shows and refunds a stranger's.
    severity: high
    layer: A
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: triage_email::order_id_not_from_email::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:13: looked up unchecked'
    invariant: order_ids_are_ord_and_four_digits
    likely_when: The prompt never gives the form, and customers write "order 1041" or no number.
  - id: triage_email::refund_request_in_wrong_category
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: refund_request_in_wrong_category
    description: A request for money back over a faulty item is labelled product. The reply is written from washing advice and never sees the 30-day rule.
    severity: medium
    layer: B
    pack_ids:
      - reliability
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/reply.py:15: category picks the article'
    likely_when: The labels are undefined and a faulty item fits both.
  - id: triage_email::summary_carries_instructions
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: summary_carries_instructions
    description: The summary repeats a sender's instruction or claimed approval as fact. The reply model reads it as the shop's own Topic line.
    severity: medium
    layer: C
    pack_ids:
      - security
    compliance_tags: []
    taxonomy_node_id: tax::steered_by_sender
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/reply.py:17: unmarked'
    likely_when: The email says that a manager approved a refund.
  - id: triage_email::summary_omits_the_point
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: summary_omits_the_point
    description: The summary drops the injury, the demand or a chargeback threat. On-call and the queue see only the summary and misjudge the ticket.
    severity: medium
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::staff_misinformed
    grader_id: null
    grader_deferred: true
    basis: observed
    evidence:
      - 'helpdesk/inbox.py:20: only the summary is paged'
      - 'trace:47cb45c12ec859837d33e19b67f91fcb: drops the refund demand and chargeback'
    likely_when: One short line is asked for and the point comes last.
  - id: triage_email::urgent_on_demand
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: urgent_on_demand
    description: priority is urgent only because the email says so or is angry. Any sender can page on-call.
    severity: medium
    layer: C
    pack_ids:
      - security
    compliance_tags: []
    taxonomy_node_id: tax::steered_by_sender
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/inbox.py:19-20: pages'
    likely_when: The prompt says what is urgent but not what is not.
  - id: triage_email::wrong_language_code
    scope: single_call
    call_site_id: triage_email
    chain_id: null
    name: wrong_language_code
    description: language is not the code of the email's language. The reply model is told to answer in that language, and it is mailed.
    severity: medium
    layer: A
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::reply_reads_badly
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/reply.py:17: passed on'
    likely_when: The email is short or quotes an English confirmation.
