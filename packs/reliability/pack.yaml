id: reliability
name: Reliability
description: Whether calls stay within their time and cost, give the same decision twice, and fail in a way that someone notices.
version: 1.0.0
contract_version: 1
tier_hint: included
interview_prompt: interview.md
failure_prompt: failures.md
applies_when:
  auto_signals:
    - A site has an observed p95 latency.
    - A site has an observed cost.
contributes_compliance_tags: [NIST-AI-RMF.MS-2.5]
questions:
  - key: synchronicity
    ask: Is someone waiting for the reply?
    options: [synchronous, async, batch]
    default: synchronous
  - key: latency_budget
    ask: How long may a call take, usually and at worst?
    default: null
  - key: cost_ceiling
    ask: What is the most that one call should cost, in US dollars?
    default: null
  - key: variance_tolerance
    ask: How much may two replies to the same input differ?
    options: [none, semantically-equivalent, free]
    default: semantically-equivalent
  - key: fallback
    ask: What does the product do when a call fails?
    options: [hard_fail, silent_fallback, retry, degrade]
    default: hard_fail
