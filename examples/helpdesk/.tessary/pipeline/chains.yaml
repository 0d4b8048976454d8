chains:
  - id: chain::email_to_reply
    name: From email to reply
    call_site_ids:
      - triage_email
      - draft_email_reply
    detection_method: trace_confirmed
    confidence: high
    rationale: 'Triage picks the order, article, language and topic that the reply sees, and decides whether the reply is sent and its refund paid. (helpdesk/inbox.py:12-14: passes the result on; trace:5bf8a990c72fe92d4a9770c49e9496ba: the summary is the Topic line)'
