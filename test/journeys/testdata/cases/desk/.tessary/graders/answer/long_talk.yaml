id: answer::long_talk::grader
scope: trace
failure_mode_id: answer::long_talk
call_site_id: answer
kind: deterministic
check: len(messages) < 5
