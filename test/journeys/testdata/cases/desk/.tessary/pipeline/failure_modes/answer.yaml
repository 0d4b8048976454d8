failure_modes:
- {id: "answer::brusque", scope: single_call, call_site_id: answer, name: brusque, severity: high, description: Sends the reader away.}
- {id: "answer::long_talk", scope: trace, call_site_id: answer, name: long_talk, severity: low, description: Takes over two turns.}
