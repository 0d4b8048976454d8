version: "0.14.0"
product_hint: Customer support for an online camping-gear shop, which sorts and answers email unreviewed, chats about orders, makes small refunds, briefs staff and investigates website complaints.
runtime:
  redaction_state: partial
