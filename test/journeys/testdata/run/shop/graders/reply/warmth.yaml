id: reply::warmth::grader
name: warmth
scope: single_call
call_site_id: reply
quality_dimension_id: reply::warmth
kind: score
_body_source: platform
score_scale: {min: 1, max: 5}
rubric_levels: {"1": Rude, "2": Cold, "3": Neutral, "4": Friendly, "5": Caring}
