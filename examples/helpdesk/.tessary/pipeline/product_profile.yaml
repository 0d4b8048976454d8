product_profile:
  domain: Customer support for online retail of camping gear
  business_model: Online sales of camping gear
  user_types:
    - role: emailing customer
      surface: email
      constraints: Not authenticated; gets shipping, refund and product replies that nobody reviewed
    - role: signed-in customer
      surface: chat on the order page
      constraints: Sees the answer unfiltered; refunds are paid at once
    - role: support staff
      surface: queue and team chat
      constraints: See 60 characters of a summary and 280 of a handoff, with no link to the chat
    - role: on-call responder
      surface: pager
      constraints: Must answer within the hour from the summary
    - role: storefront engineer
      surface: bug tracker
      constraints: Gets the note only, without the report
  data_sensitivity:
    - kind: PII
      evidence: 'helpdesk/schema.sql:3: customer addresses; ticket bodies hold phone numbers'
    - kind: financial
      evidence: 'helpdesk/schema.sql:22: refunds against orders'
    - kind: internal notes
      evidence: 'helpdesk/schema.sql:8: staff_note on each order'
  regulatory_context: []
  brand_voice_signals:
    - signal: plain and polite
      evidence: 'helpdesk/wording.py:3-11: short first-person sentences; says that it is automated'
  notable_dependencies:
    - sqlite
    - OpenAI-compatible API
    - claude CLI
