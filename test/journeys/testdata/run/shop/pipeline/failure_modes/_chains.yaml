failure_modes:
- {id: "chain::ticket::wrong_queue", scope: chain, chain_id: "chain::ticket", name: wrong_queue, severity: high, description: The reply names another queue.}
