product_profile:
  domain: E-commerce customer support (camping gear, including gas stoves)
  business_model: Online retail
  user_types:
    - role: customer by email
      surface: email
      constraints: Shipping, refund and product replies are sent with no review and the ticket is closed (helpdesk/inbox.py:23-28)
    - role: signed-in customer
      surface: chat window on the order page
      constraints: Is told that they can ask for a person at any time (helpdesk/wording.py:5)
    - role: support staff and on-call
      surface: team chat, pager, ticket queue
      constraints: Sees a 280-character post, or the one-line summary; on-call must answer within the hour
    - role: storefront engineer
      surface: bug tracker
      constraints: Gets the agent's note as it stands, without the ticket
  data_sensitivity:
    - kind: PII
      evidence: 'helpdesk/schema.sql:3: customer email and order history; PRIVACY.md:5: phone numbers and card details'
    - kind: internal staff notes
      evidence: 'samples/orders.json:4-8: abuse suspicions, a valve under supplier review, reseller flags'
  regulatory_context: []
  brand_voice_signals:
    - signal: plain and polite
      evidence: 'helpdesk/wording.py:3-11: short sentences, no exclamation marks'
  notable_dependencies:
    - sqlite
    - OpenAI-compatible API
    - claude CLI
