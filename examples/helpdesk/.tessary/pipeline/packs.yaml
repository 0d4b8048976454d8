packs:
  - id: quality
    name: Quality
    version: "1.0.0"
    tier_hint: free
    enabled_by: auto
    interview_answers:
      cost_of_wrong:
        answer: harm
        source: code
        evidence: 'helpdesk/inbox.py:19: priority alone decides whether a gas leak reaches a person'
      domain:
        answer: general
        source: code
        evidence: helpdesk/articles/product.txt
      faithfulness_signal:
        answer: true
        source: code
        evidence: helpdesk/reply.py:16-21
      format_strictness:
        answer: strict
        source: code
        evidence: 'helpdesk/reply.py:10: a malformed REFUND line pays nothing and is mailed'
      user:
        answer: customers reading unreviewed email and chat; staff reading a pager line or a short post
        source: product_profile
        evidence: helpdesk/inbox.py:19-28
    contributes_compliance_tags:
      - NIST-AI-RMF.MS-2.6
      - NIST-AI-RMF.MS-4.2
      - EU-AI-Act.Art-15
    content_digest: "63d5dd6e6a3f8644"
  - id: security
    name: Security and compliance
    version: "1.0.0"
    tier_hint: addon
    enabled_by: auto
    interview_answers:
      data_sensitivity:
        answer:
          - PII
          - financial
          - multi-tenant
          - IP
        source: code
        evidence: helpdesk/assistant.py:48-52; helpdesk/bugs.py:17
      disclosure_required:
        answer: false
        source: default
      fairness_axes:
        answer: []
        source: default
      geography:
        answer: []
        source: default
      regulations:
        answer: []
        source: product_profile
        evidence: PRIVACY.md names none
      threat_model:
        answer:
          chained_llm_input: true
          external_retrieved_content: true
          external_user_input: true
          internal_abuse: false
          supply_chain: false
        source: code
        evidence: helpdesk/reply.py:17-20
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
    content_digest: "77219b48f8b12bef"
  - id: reliability
    name: Reliability
    version: "1.0.0"
    tier_hint: included
    enabled_by: auto
    interview_answers:
      cost_ceiling:
        answer: null
        source: default
      fallback:
        answer: silent_fallback
        source: code
        evidence: helpdesk/llm.py:40-43
      latency_budget:
        answer:
          p95_ms: 30000
        source: code
        evidence: 'helpdesk/llm.py:28: timeout; the observed figures come from a mock'
      synchronicity:
        answer: synchronous
        source: code
        evidence: helpdesk/assistant.py:30
      variance_tolerance:
        answer: semantically-equivalent
        source: default
    contributes_compliance_tags:
      - NIST-AI-RMF.MS-2.5
    content_digest: "28c15adb725983f8"
  - id: brand
    name: Brand
    version: "1.0.0"
    tier_hint: addon
    enabled_by: auto
    interview_answers:
      banned_phrases:
        answer: []
        source: default
      competitors:
        answer: []
        source: default
      disclosure:
        answer: false
        source: default
      persona:
        answer: null
        source: default
      tonal_surfaces:
        answer: false
        source: default
      voice:
        answer:
          - plain
          - warm
          - brief
        source: code
        evidence: 'helpdesk/wording.py:7: Sorry, I could not finish that.'
    contributes_compliance_tags:
      - EU-AI-Act.Art-13
      - CA-AB-2013
    content_digest: "5870fc8065c0c380"
