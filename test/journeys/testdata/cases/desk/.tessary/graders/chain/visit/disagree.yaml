id: chain::visit::disagree::grader
scope: chain
failure_mode_id: chain::visit::disagree
chain_id: chain::visit
kind: deterministic
check: len(steps) == 2 && steps[0].output == output
