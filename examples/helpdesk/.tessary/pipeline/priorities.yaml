call_site_ids:
  - draft_email_reply
  - chat_assistant
  - triage_email
  - investigate_website_bug
  - handoff_brief
ranking_rationale: |
  draft_email_reply: mailed unreviewed and grants refunds
  chat_assistant: refunds and reads any order
  triage_email: decides whether an injury reaches a person
  investigate_website_bug: writes to a third-party tracker
  handoff_brief: all that staff learn of a chat
