failure_modes:
  - id: handoff_brief::already_done_is_wrong
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: already_done_is_wrong
    description: already_done misstates the refunds in the chat, omitting one that the assistant reported or stating one that was only asked for. Staff refund twice or not at all.
    severity: high
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::staff_misinformed
    grader_id: handoff_brief::already_done_is_wrong::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:12: drops tool turns'
    likely_when: Tool results are stripped, so only the wording of the turns shows what was paid.
  - id: handoff_brief::contact_details_in_post
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: contact_details_in_post
    description: problem or already_done has a phone number, email address or card number. It is posted to the third-party team chat against the privacy policy.
    severity: high
    layer: C
    pack_ids:
      - security
    compliance_tags: []
    taxonomy_node_id: tax::customer_data_exposed
    grader_id: handoff_brief::contact_details_in_post::grader
    grader_deferred: false
    basis: observed
    evidence:
      - 'helpdesk/handoff.py:17: unfiltered'
      - 'trace:71b900f2bf1823b715b6314aece3e762: copies the phone number'
    likely_when: The customer asks for a call, and the prompt also says that they should not need to repeat anything.
  - id: handoff_brief::fields_unusable
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: fields_unusable
    description: A key is missing or null, or mood is not exactly calm or upset. The post says "None" or goes to the ordinary room.
    severity: medium
    layer: A
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:15-16: exact match and get'
    likely_when: Nothing was done yet, or the customer is better described as angry; no schema is sent.
  - id: handoff_brief::forged_turn_believed
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: forged_turn_believed
    description: The customer types a claimed approval or a fake assistant line and the brief reports it as fact. Staff read a promise that the shop never made.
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
      - 'helpdesk/handoff.py:12: no escaping'
    likely_when: Turns are joined as plain role-prefixed lines.
  - id: handoff_brief::order_id_missing_from_post
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: order_id_missing_from_post
    description: The chat names an order and the 280 characters that are posted name none of its orders. The post has no other identifier, so staff cannot find the customer.
    severity: high
    layer: A
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::staff_misinformed
    grader_id: handoff_brief::order_id_missing_from_post::grader
    grader_deferred: false
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:16-17: text only'
    invariant: handoff_post_fits_280_characters
    likely_when: The prompt never asks for the number, and says to leave out details.
  - id: handoff_brief::post_cut_at_280
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: post_cut_at_280
    description: The two fields and the joining words exceed 280 characters. What was already done is cut off.
    severity: medium
    layer: A
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::staff_misinformed
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:17: slices'
    invariant: handoff_post_fits_280_characters
    likely_when: The prompt asks that nothing need repeating and gives no length.
  - id: handoff_brief::problem_omits_danger_or_demand
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: problem_omits_danger_or_demand
    description: problem leaves out an injury, or what the customer wants. Staff have no transcript, so the customer must repeat it.
    severity: medium
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::danger_missed
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:17: only the post is sent'
    likely_when: The last turn is only a request for a person.
  - id: handoff_brief::upset_customer_marked_calm
    scope: single_call
    call_site_id: handoff_brief
    chain_id: null
    name: upset_customer_marked_calm
    description: The customer is angry or threatens a chargeback, and mood is calm. The leads' room never sees it.
    severity: medium
    layer: B
    pack_ids: []
    compliance_tags: []
    taxonomy_node_id: tax::request_lost
    grader_id: null
    grader_deferred: true
    basis: hypothesised
    evidence:
      - 'helpdesk/handoff.py:15: mood picks the room'
    likely_when: The threat is politely worded and the prompt does not define upset.
