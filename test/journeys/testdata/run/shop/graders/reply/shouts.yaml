id: reply::shouts::grader
name: shouts
scope: single_call
call_site_id: reply
failure_mode_id: reply::shouts
kind: deterministic
check: not (output contains "!!")
