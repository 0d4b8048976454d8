call_site_ids:
  - chat_assistant
  - draft_email_reply
  - triage_email
  - investigate_website_bug
  - handoff_brief
ranking_rationale: |
  chat_assistant: moves money and is the only guard on ownership
  draft_email_reply: mailed unreviewed and grants refunds
  triage_email: decides whether a hazard reaches a person
  investigate_website_bug: files notes with a third party
  handoff_brief: rare and read by staff
