id: reply::repeats::grader
name: repeats
scope: trace
call_site_id: reply
failure_mode_id: reply::repeats
kind: deterministic
check: none(messages, .role == "assistant" && .content == output)
