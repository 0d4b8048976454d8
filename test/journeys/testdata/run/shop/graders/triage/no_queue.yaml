id: triage::no_queue::grader
name: no_queue
scope: single_call
call_site_id: triage
failure_mode_id: triage::no_queue
kind: deterministic
output_schema: {type: object, required: [queue]}
