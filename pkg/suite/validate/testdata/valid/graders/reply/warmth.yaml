id: reply::warmth::grader
scope: single_call
quality_dimension_id: reply::warmth
call_site_id: reply
name: Warmth
kind: score
_body_source: platform
score_scale: {min: 1, max: 3}
rubric_levels: {"1": Curt., "2": Polite., 3: Kind.}
confidence: medium
rationale: People who write in are already annoyed.
