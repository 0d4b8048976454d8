quality_dimensions:
  - id: chat_assistant::outcome_clarity
    call_site_id: chat_assistant
    scope: single_call
    name: outcome_clarity
    description: How exactly the answer tells the customer what happened and what follows.
    why_it_matters: The chat is their only record of a refund or handoff.
    rubric_levels:
      "1": Does not address the request
      "2": The outcome must be guessed
      "3": The outcome in general words only
      "4": Order and outcome, but no amount, reason or next step
      "5": Names the order, the outcome with its amount or reason, and any next step
    grader_id: chat_assistant::outcome_clarity::grader
  - id: chat_assistant::responds_to_what_was_said
    call_site_id: chat_assistant
    scope: single_call
    name: responds_to_what_was_said
    description: How well the answer takes up the customer's own request and mood.
    why_it_matters: Customers who feel unheard ask for a person.
    rubric_levels:
      "1": Dismissive or argumentative
      "2": A stock line that ignores what they asked
      "3": The main request only
      "4": Every request, in a neutral tone
      "5": Takes up every request and acknowledges any frustration briefly
    grader_id: chat_assistant::responds_to_what_was_said::grader
