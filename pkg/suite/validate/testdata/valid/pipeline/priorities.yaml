call_site_ids: [reply, triage]
