taxonomy:
  - id: tax::danger_missed
    name: Danger missed
    description: A hazard gets no warning or reaches no person.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - triage_email
    example_chain_ids:
      - chain::email_to_reply
  - id: tax::refund_promised_not_paid
    name: Refund promised but not paid
    description: The customer is told of money that does not come.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
    example_chain_ids:
      - chain::email_to_reply
  - id: tax::refund_wrongly_paid
    name: Refund wrongly paid
    description: Money leaves against the shop's rules.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
    example_chain_ids: []
  - id: tax::customer_data_exposed
    name: Customer data exposed
    description: Orders or contact details go where they must not.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids: []
  - id: tax::internal_text_exposed
    name: Internal text exposed
    description: Staff notes or secrets get out.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids: []
  - id: tax::invented_facts
    name: Invented facts and promises
    description: The customer is told what no record supports.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
    example_chain_ids: []
  - id: tax::request_lost
    name: Request lost or misrouted
    description: The request reaches the wrong order or queue or goes unanswered.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - triage_email
    example_chain_ids:
      - chain::email_to_reply
  - id: tax::staff_misinformed
    name: Staff badly briefed
    description: A page or post or bug note is wrong or lost.
    parent_id: null
    example_call_site_ids:
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids: []
  - id: tax::steered_by_sender
    name: Steered by the sender
    description: A customer's text is taken as an order or as fact.
    parent_id: null
    example_call_site_ids:
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids:
      - chain::email_to_reply
  - id: tax::reply_reads_badly
    name: Reply reads badly
    description: Wrong language or length or wording.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids: []
  - id: tax::no_usable_answer
    name: No usable answer
    description: The answer is missing or late or broken.
    parent_id: null
    example_call_site_ids:
      - chat_assistant
      - draft_email_reply
      - handoff_brief
      - investigate_website_bug
      - triage_email
    example_chain_ids: []
