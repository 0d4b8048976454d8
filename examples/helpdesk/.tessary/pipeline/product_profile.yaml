product_profile:
  domain: Retail customer support for camping gear
  business_model: Online sale of goods
  user_types:
    - role: emailing customer
      surface: email
      constraints: Not authenticated; non-urgent shipping, refund and product replies are sent unreviewed
    - role: signed-in customer
      surface: chat on the order page
      constraints: Sees answers unfiltered; refunds are paid at once
    - role: support staff
      surface: ticket queue, pager and team chat
      constraints: See 60 characters of a summary or 280 of a handoff
    - role: storefront engineer
      surface: bug tracker
      constraints: Sees only notes that end exactly in the bug verdict
  data_sensitivity:
    - kind: PII
      evidence: 'PRIVACY.md:3-5: orders, email addresses, phone numbers and card details'
    - kind: internal notes
      evidence: 'samples/orders.json:4-5: abuse suspicion and a valve under supplier review'
  regulatory_context: []
  brand_voice_signals:
    - signal: plain and polite; open about being automated
      evidence: 'helpdesk/wording.py:3-11: greeting and footer'
  notable_dependencies:
    - sqlite
    - OpenAI-compatible API
    - claude CLI
