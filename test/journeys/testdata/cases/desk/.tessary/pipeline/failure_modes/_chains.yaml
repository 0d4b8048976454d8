failure_modes:
- {id: "chain::visit::disagree", scope: chain, chain_id: "chain::visit", name: disagree, severity: low, description: The steps disagree.}
