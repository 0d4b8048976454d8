chains:
- {id: "chain::ticket", name: Ticket to reply, call_site_ids: [triage, reply]}
