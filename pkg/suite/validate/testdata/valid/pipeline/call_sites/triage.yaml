id: triage
invocation: http
skipped: true
coverage_note: It is about to be removed.
