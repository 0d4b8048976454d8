id: brand
name: Brand
description: Whether text that customers read sounds like the product, and says only what the company would say.
version: 1.0.0
contract_version: 1
tier_hint: addon
interview_prompt: interview.md
failure_prompt: failures.md
applies_when:
  auto_signals:
    - The profile lists any brand_voice_signals.
    - A site drafts, converses or summarises for people outside the company.
contributes_compliance_tags: [EU-AI-Act.Art-13, CA-AB-2013]
questions:
  - key: voice
    ask: Which two to four words describe how the product should sound?
    default: []
  - key: banned_phrases
    ask: Which words or claims must never appear?
    default: []
  - key: competitors
    ask: Which rivals should the product not bring up?
    default: []
  - key: persona
    ask: Does the assistant have a name, and where does it use it?
    default: null
  - key: tonal_surfaces
    ask: Should the tone differ from one surface to another?
    default: false
  - key: disclosure
    ask: Must the reply itself tell people that it comes from an AI?
    default: false
