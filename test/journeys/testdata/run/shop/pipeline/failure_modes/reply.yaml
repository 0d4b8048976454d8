failure_modes:
- {id: "reply::promise", scope: single_call, call_site_id: reply, name: promise, severity: high, description: It promises a refund.}
- {id: "reply::shouts", scope: single_call, call_site_id: reply, name: shouts, severity: medium, description: It shouts.}
- {id: "reply::repeats", scope: single_call, call_site_id: reply, name: repeats, severity: low, description: It repeats an earlier reply.}
