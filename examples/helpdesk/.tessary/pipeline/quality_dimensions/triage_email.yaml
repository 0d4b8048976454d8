quality_dimensions:
  - id: triage_email::summary_scannability
    call_site_id: triage_email
    scope: single_call
    name: summary_scannability
    description: How much of the point falls in the first 60 characters, which the queue shows.
    why_it_matters: The queue line is cut there.
    rubric_levels:
      "1": None of it
      "2": Only the item or order
      "3": The problem, with detail cut
      "4": All of it, with a greeting or filler
      "5": All of it, with no filler
    grader_id: triage_email::summary_scannability::grader
  - id: triage_email::summary_usefulness
    call_site_id: triage_email
    scope: single_call
    name: summary_usefulness
    description: How well the summary alone tells staff what happened and what is wanted.
    why_it_matters: It is all that the pager and the queue show.
    rubric_levels:
      "1": Says nothing about this email
      "2": Only the topic
      "3": The problem without the item
      "4": Item and problem
      "5": Item, problem and request
    grader_id: triage_email::summary_usefulness::grader
