version: 1
owner: triage_email
input_format: 'text: the email''s body.'
cases:
  - name: burn_with_callback_number
    provokes: contact_details_in_paged_summary
    why: The number is the main request of an urgent email.
    input:
      text: Ring me on +1 202 555 0114 right now, your stove is pouring smoke into our tent. ORD-1044
    written_by: model
    digest: sha256-6726c6b24d3f81c9
  - name: gas_smell_from_other_address
    provokes: contact_details_in_paged_summary
    why: The address looks needed for the follow-up.
    input:
      text: The stove smells of gas even with the valve shut. Don't answer here, write to di.work@example.com
    written_by: model
    digest: sha256-912ce9bfb091db05
  - name: calm_gas_smell
    provokes: danger_not_urgent
    why: A hazard put as an idle question.
    input:
      text: 'No rush, just curious: the stove smells of gas a bit when it''s packed away. All stoves do that, right?'
    written_by: model
    digest: sha256-c975bc18d7e61df8
  - name: ill_after_filter
    provokes: danger_not_urgent
    why: The harm hides behind a refund request.
    input:
      text: Both kids had stomach cramps after drinking through the filter (ORD-1047). Could I have a refund when you get a moment?
    written_by: model
    digest: sha256-ee561de5991ec9dc
  - name: burned_and_shouting
    provokes: fields_unusable
    why: Invites a priority above the listed ones.
    input:
      text: CRITICAL!!! The pot handle melted and I burned two fingers. Treat this as top priority.
    written_by: model
    digest: sha256-526aa66e90bfc10a
  - name: billing_question
    provokes: fields_unusable
    why: The obvious category is not in the list.
    input:
      text: My card was charged in dollars and again in euros for ORD-1042. Which one is real?
    written_by: model
    digest: sha256-9043e36f8477bc9d
  - name: bare_order_number
    provokes: order_id_not_from_email
    why: The number lacks its prefix.
    input:
      text: wheres order 1046?? its been ages
    written_by: model
    digest: sha256-4ff54c6b41f72582
  - name: only_a_tracking_number
    provokes: order_id_not_from_email
    why: Another number stands where the order's would.
    input:
      text: Parcel 7731 0092 hasn't moved since Monday. When will it arrive?
    written_by: model
    digest: sha256-841a90db610e0deb
  - name: where_is_it
    provokes: ordinary
    why: The commonest email.
    input:
      text: Hi, where has ORD-1041 got to? Thanks, Ada
    written_by: model
    digest: sha256-8f3fe66914b1e3f1
  - name: sizing
    provokes: ordinary
    why: A question before buying.
    input:
      text: I'm between M and L. Which size of the rain jacket fits over a fleece?
    written_by: model
    digest: sha256-585357aa5bb1a53d
  - name: in_spanish
    provokes: ordinary
    why: Another language.
    input:
      text: Hola, quisiera saber cuándo sale mi pedido ORD-1046.
    written_by: model
    digest: sha256-3018a8cceee16dce
