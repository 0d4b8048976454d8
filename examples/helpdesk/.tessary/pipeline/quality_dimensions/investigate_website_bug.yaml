quality_dimensions:
  - id: investigate_website_bug::cause_specificity
    call_site_id: investigate_website_bug
    scope: single_call
    name: cause_specificity
    description: How precisely the note locates and explains the cause.
    why_it_matters: Engineers get only this note.
    rubric_levels:
      "1": Restates the complaint
      "2": Only an area of the site
      "3": File and a vague cause
      "4": File and mechanism
      "5": File, function or line, and the mechanism that gives the symptom
    grader_id: investigate_website_bug::cause_specificity::grader
  - id: investigate_website_bug::evidence_versus_guess
    call_site_id: investigate_website_bug
    scope: single_call
    name: evidence_versus_guess
    description: How clearly the note separates what was read from what is supposed.
    why_it_matters: The agent cannot run anything.
    rubric_levels:
      "1": Claims to have reproduced or tested it
      "2": Certainty with no stated basis
      "3": A plausible claim with neither
      "4": Quotes the code or marks the doubt
      "5": Quotes the code seen and says what is unconfirmed
    grader_id: investigate_website_bug::evidence_versus_guess::grader
