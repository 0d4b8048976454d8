id: chain::ticket::wrong_queue::grader
name: wrong_queue
scope: chain
chain_id: chain::ticket
failure_mode_id: chain::ticket::wrong_queue
kind: deterministic
check: steps[1].output contains steps[0].json.queue
