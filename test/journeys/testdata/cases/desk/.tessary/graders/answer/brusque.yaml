id: answer::brusque::grader
scope: single_call
failure_mode_id: answer::brusque
call_site_id: answer
kind: deterministic
check: output != "Go away."
