chains:
- {id: "chain::visit", name: Visit, call_site_ids: [sort, answer]}
