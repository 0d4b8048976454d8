quality_dimensions:
- {id: "reply::warmth", call_site_id: reply, name: warmth, description: How kind the reply is.}
