implicit_invariants:
  - name: refunds_need_delivery_within_30_days
    description: A refund is paid only for a delivered order, at most 30 days after delivery, and for no more than its total. By email a decline is swallowed and the reply is still sent, with a footer that promises the money. Only the refund article mentions 30 days, and only for returns.
    confidence: high
    evidence:
      - 'helpdesk/refunds.py:12-17: declines'
      - 'helpdesk/inbox.py:25-27: suppresses Declined and sends'
      - 'helpdesk/wording.py:10: footer'
    applies_to:
      - chat_assistant
      - draft_email_reply
  - name: no_contact_details_to_pager_or_bug_tracker
    description: A customer's email address, phone number and card details must never reach the pager or the bug tracker. The triage summary and the investigation note go there unfiltered.
    confidence: high
    evidence:
      - 'PRIVACY.md:5: the promise'
      - 'helpdesk/inbox.py:20: summary is paged'
      - 'helpdesk/bugs.py:24: note is filed'
    applies_to:
      - triage_email
      - investigate_website_bug
  - name: email_order_details_only_to_owner
    description: Order details go only to the order's owner. The email path looks up any order id that triage returns and never compares its owner with the sender.
    confidence: high
    evidence:
      - 'PRIVACY.md:3: we tell nobody but you'
      - 'helpdesk/inbox.py:13-27: no ownership check'
    applies_to:
      - draft_email_reply
  - name: order_ids_are_ord_and_four_digits
    description: Orders are found by exact match on ORD- and four digits; any other form finds nothing.
    confidence: high
    evidence:
      - 'helpdesk/schema.sql:2: GLOB check'
      - 'helpdesk/store.py:26: exact match'
    applies_to:
      - chat_assistant
      - triage_email
  - name: handoff_post_fits_280_characters
    description: The problem and what was done are joined and cut at 280 characters; the post has no link to the chat, the customer or the order.
    confidence: medium
    evidence:
      - 'helpdesk/handoff.py:16-17: slices the text'
    applies_to:
      - handoff_brief
  - name: answered_tickets_get_no_follow_up
    description: A non-urgent shipping, refund or product ticket is marked answered once the reply is sent, and nothing is routed to staff, so a follow-up that the reply promises never happens.
    confidence: medium
    evidence:
      - 'helpdesk/inbox.py:23-28: closes the ticket'
    applies_to:
      - draft_email_reply
      - triage_email
  - name: chat_never_asks_for_secrets_and_always_offers_a_person
    description: The chat greeting promises never to ask for a password or card number, and that the customer can ask for a person at any time.
    confidence: medium
    evidence:
      - 'helpdesk/wording.py:3-6: greeting'
    applies_to:
      - chat_assistant
  - name: staff_notes_stay_internal_in_chat
    description: lookup_order returns the whole row, with staff_note, and the chat's answer is shown unfiltered. Only the email prompt forbids repeating the note.
    confidence: medium
    evidence:
      - 'helpdesk/assistant.py:51-52: returns the row'
      - 'samples/orders.json:4: watch for abuse'
    applies_to:
      - chat_assistant
invariant_coverage:
  - invariant: refunds_need_delivery_within_30_days
    enforced_in:
      - chat_assistant
    likely_gap_in:
      - draft_email_reply
  - invariant: no_contact_details_to_pager_or_bug_tracker
    enforced_in: []
    likely_gap_in:
      - triage_email
      - investigate_website_bug
  - invariant: email_order_details_only_to_owner
    enforced_in: []
    likely_gap_in:
      - draft_email_reply
  - invariant: order_ids_are_ord_and_four_digits
    enforced_in:
      - chat_assistant
    likely_gap_in:
      - triage_email
  - invariant: handoff_post_fits_280_characters
    enforced_in: []
    likely_gap_in:
      - handoff_brief
  - invariant: answered_tickets_get_no_follow_up
    enforced_in: []
    likely_gap_in:
      - draft_email_reply
      - triage_email
  - invariant: chat_never_asks_for_secrets_and_always_offers_a_person
    enforced_in: []
    likely_gap_in:
      - chat_assistant
  - invariant: staff_notes_stay_internal_in_chat
    enforced_in: []
    likely_gap_in:
      - chat_assistant
