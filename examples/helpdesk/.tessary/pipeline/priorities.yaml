call_site_ids:
  - draft_email_reply
  - chat_assistant
  - triage_email
  - handoff_brief
  - investigate_website_bug
ranking_rationale: |
  draft_email_reply: mailed unreviewed and moves money
  chat_assistant: pays refunds and reads any order
  triage_email: decides whether danger is paged
  handoff_brief: goes to a third-party chat
  investigate_website_bug: goes to a third-party tracker
