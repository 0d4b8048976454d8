product_profile:
  domain: Parcel delivery
  user_types:
    - {role: recipient, surface: chat}
  regulatory_context:
    - {regime: GDPR, evidence: "privacy.md: names it"}
