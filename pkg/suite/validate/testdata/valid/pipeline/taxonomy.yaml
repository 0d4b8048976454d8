taxonomy:
  - id: tax::facts
    name: Facts
  - id: tax::facts::invented
    name: Invented facts
    parent_id: tax::facts
