quality_dimensions:
  - id: reply::warmth
    call_site_id: reply
    name: warmth
    description: How kindly the reply reads.
    why_it_matters: People who write in are already annoyed.
    grader_id: reply::warmth::grader
