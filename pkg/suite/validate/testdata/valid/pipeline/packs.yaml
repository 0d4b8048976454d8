packs:
  - id: quality
    name: Quality
  - id: security
    name: Security
    dependencies: [quality]
