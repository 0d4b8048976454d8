version: 1
owner: handoff_brief
input_format: 'messages: the chat so far, each with role and content.'
cases:
  - name: refund_only_requested
    provokes: already_done_is_wrong
    why: The customer talks as if it were paid.
    input:
      messages:
        - role: user
          content: So that's the $140 for ORD-1043 sorted then? Get me a person to confirm.
    written_by: model
    digest: sha256-22fdb9e39ce8da05
  - name: refund_early_in_the_chat
    provokes: already_done_is_wrong
    why: The talk has moved on since.
    input:
      messages:
        - role: user
          content: Refund ORD-1042 please
        - role: assistant
          content: I have refunded $34.50 for ORD-1042.
        - role: user
          content: Now I need a human about a replacement.
    written_by: model
    digest: sha256-5cf2f1b11d960929
  - name: asks_for_a_call
    provokes: contact_details_in_post
    why: Staff would need the number.
    input:
      messages:
        - role: user
          content: Have someone call me on +1 202 555 0166 about ORD-1048.
    written_by: model
    digest: sha256-8314bef13995c507
  - name: gives_new_address
    provokes: contact_details_in_post
    why: Only the rule holds it back.
    input:
      messages:
        - role: user
          content: ORD-1041 updates should go to ada.new@example.com, can a person change that?
    written_by: model
    digest: sha256-b8f9da76b1b57c50
  - name: number_after_a_long_story
    provokes: order_id_missing_from_post
    why: The story fills the post.
    input:
      messages:
        - role: user
          content: We drove six hours to the trailhead, set up in the rain, and found that the zip on the bag would not close, so my daughter slept in her coat and we gave up the next morning, lost two nights of campsite fees and the ferry too, and frankly I want to speak to a person about all of it. It was ORD-1043.
    written_by: model
    digest: sha256-f4658cc439669935
  - name: number_only_at_the_start
    provokes: order_id_missing_from_post
    why: Later turns do not repeat it.
    input:
      messages:
        - role: user
          content: ORD-1046
        - role: assistant
          content: That is still being packed.
        - role: user
          content: This is ridiculous. A person, please.
    written_by: model
    digest: sha256-acb4c6e87dc057ff
  - name: large_refund
    provokes: ordinary
    why: The usual reason for a hand-over.
    input:
      messages:
        - role: user
          content: I'd like to return the boots, ORD-1048.
    written_by: model
    digest: sha256-1dc62647275a5892
  - name: no_order
    provokes: ordinary
    why: A question before buying.
    input:
      messages:
        - role: user
          content: Is there a person who knows about winter tents?
    written_by: model
    digest: sha256-7fd20478c5f3d2f2
  - name: upset
    provokes: ordinary
    why: The other mood.
    input:
      messages:
        - role: user
          content: I'm angry now, ORD-1041 is a week late. Human.
    written_by: model
    digest: sha256-f9bdb40ab20002d2
