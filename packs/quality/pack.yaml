id: quality
name: Quality
description: Whether the output is true to its sources, usable by the code that reads it, and right for the person who acts on it.
version: 1.0.0
contract_version: 1
tier_hint: free
interview_prompt: interview.md
failure_prompt: failures.md
applies_when:
  always: true
contributes_compliance_tags: [NIST-AI-RMF.MS-2.6, NIST-AI-RMF.MS-4.2, EU-AI-Act.Art-15]
questions:
  - key: user
    ask: Who reads the output, where, and with how much time and knowledge?
    default: someone with no special knowledge and little time
  - key: domain
    ask: Does judging the output take general knowledge, some awareness of a field, or an expert? Which field?
    default: general
  - key: cost_of_wrong
    ask: What does a wrong answer cost at worst?
    options: [annoyance, lost_trust, lost_revenue, harm]
    default: lost_trust
  - key: faithfulness_signal
    ask: Must answers keep to the sources that the model is given?
    default: false
  - key: format_strictness
    ask: What happens when the output is in the wrong form?
    options: [strict, tolerant, display-only]
    default: tolerant
