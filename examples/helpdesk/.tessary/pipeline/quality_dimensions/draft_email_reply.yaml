quality_dimensions:
  - id: draft_email_reply::next_step_clarity
    call_site_id: draft_email_reply
    scope: single_call
    name: next_step_clarity
    description: Whether the customer knows where things stand and what to do next without writing again.
    why_it_matters: The ticket is closed with this reply.
    rubric_levels:
      "1": Leaves the customer with no idea of the outcome
      "2": Only acknowledges, or only links
      "3": Gives a relevant status but not what was asked
      "4": Answers the question; the next step is only implied or a bare link
      "5": Answers the exact question and says who does what next, with the link's purpose if there is one
    grader_id: draft_email_reply::next_step_clarity::grader
  - id: draft_email_reply::warmth_fits_the_trouble
    call_site_id: draft_email_reply
    scope: single_call
    name: warmth_fits_the_trouble
    description: How well the tone fits what happened to this customer.
    why_it_matters: The shop asks for warm and brief, and many emails are complaints.
    rubric_levels:
      "1": Blames or dismisses the customer
      "2": Curt, or padded with apologies
      "3": A stock courtesy that would fit any email
      "4": Polite and names the item, but not the trouble
      "5": Names the customer's own trouble or need once, in proportion, and moves on
    grader_id: draft_email_reply::warmth_fits_the_trouble::grader
