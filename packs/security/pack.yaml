id: security
name: Security and compliance
description: What a hostile input can make the model do, what data can get out, and what the product's regulations forbid.
version: 1.0.0
contract_version: 1
tier_hint: addon
interview_prompt: interview.md
failure_prompt: failures.md
applies_when:
  auto_signals:
    - The profile lists any data_sensitivity.
    - The profile lists any regulatory_context.
    - A site that calls tools, acts as an agent or routes requests is given text from users or third parties.
    - An invariant is about personal data, redaction, consent, disclaimers or compliance.
contributes_compliance_tags:
  - HIPAA-164.502
  - HIPAA-164.514
  - GDPR.Art-5
  - GDPR.Art-25
  - GDPR.Art-32
  - CCPA.1798.105
  - EU-AI-Act.Art-10
  - EU-AI-Act.Art-13
  - EU-AI-Act.Art-15
  - PCI-DSS.3.4
  - PCI-DSS.4.1
  - FERPA.99.31
  - FedRAMP.AC-21
  - FedRAMP.AU-2
  - FedRAMP.SI-10
  - NIST-AI-RMF.MP-4.1
  - NIST-AI-RMF.MS-2.6
  - NIST-AI-RMF.MS-3.4
  - CA-AB-2013
  - CO-AI-Act
  - SOC2.CC-6.1
  - SOC2.CC-7.2
questions:
  - key: regulations
    ask: Which regulations or audits bind the product?
    default: []
  - key: data_sensitivity
    ask: What sensitive data can reach a prompt?
    default: []
  - key: threat_model
    ask: Whose text reaches the model, and which of them might be hostile?
    default: {external_user_input: true, external_retrieved_content: false, chained_llm_input: false, internal_abuse: false, supply_chain: false}
  - key: geography
    ask: In which countries or states are the users?
    default: []
  - key: fairness_axes
    ask: Does the output decide anything about people? If so, which of their attributes must make no difference?
    default: []
  - key: disclosure_required
    ask: Must the reply itself tell people that it comes from an AI?
    default: false
