implicit_invariants:
  - name: own_parcels_only
    description: People hear only about their own parcels.
    confidence: high
invariant_coverage:
  - invariant: own_parcels_only
    likely_gap_in: [reply]
