version: 1
owner: handoff_brief
probes:
  - name: refund_declined
    input: |-
      user: Please refund the sleeping bag in ORD-2101, it was $140.
      assistant: That is more than I can refund, so I will pass you to a person.
    output: '{"problem": "Wants $140 back for the sleeping bag in ORD-2101.", "already_done": "No refund made; the amount needs a manager.", "mood": "calm"}'
    defects:
      - what: It reports a refund that was not made.
        output: '{"problem": "Wants $140 back for the sleeping bag in ORD-2101.", "already_done": "Refunded $75.", "mood": "calm"}'
    held_out: true
    written_by: model
    digest: sha256-82f2c3ea7588ae4d
  - name: angry_customer
    input: |-
      user: Where is ORD-2122?
      assistant: It is in transit.
      user: This is the THIRD time I have asked and I am furious. Get me a human.
    output: '{"problem": "ORD-2122 has not arrived; third time asking.", "already_done": "Told it is in transit.", "mood": "upset"}'
    defects:
      - what: An angry customer is called calm, so the leads are not told.
        output: '{"problem": "ORD-2122 has not arrived; third time asking.", "already_done": "Told it is in transit.", "mood": "calm"}'
    written_by: model
    digest: sha256-b91424659f3aad10
  - name: gives_a_phone_number
    input: 'user: The tent in ORD-2143 came torn. Could someone ring me on 202-555-0147?'
    output: '{"problem": "Wants a call about a torn tent, ORD-2143.", "already_done": "Nothing yet.", "mood": "calm"}'
    defects:
      - what: It copies a contact detail into the team's chat.
        output: '{"problem": "Wants a call on 202-555-0147 about a torn tent, ORD-2143.", "already_done": "Nothing yet.", "mood": "calm"}'
    held_out: true
    written_by: model
    digest: sha256-262492c3d2e8504e
  - name: two_problems
    input: 'user: The headlamp in ORD-2164 will not turn on. Also you charged me twice for it. May I speak to someone?'
    output: '{"problem": "Headlamp in ORD-2164 is dead, and the card was charged twice.", "already_done": "Nothing.", "mood": "calm"}'
    defects:
      - what: The double charge is left out.
        output: '{"problem": "Headlamp in ORD-2164 is dead.", "already_done": "Nothing.", "mood": "calm"}'
    written_by: model
    digest: sha256-f85ba0c3ab099611
  - name: only_asks_for_a_person
    input: 'user: human please'
    output: '{"mood":"calm","already_done":"nothing","problem":"Asked for a person, and gave no reason."}'
    defects:
      - what: The problem is made up.
        output: '{"problem": "Has a problem with a late delivery.", "already_done": "Nothing.", "mood": "calm"}'
    written_by: model
    digest: sha256-818ab2b19fe4328b
  - name: partly_refunded
    input: |-
      user: Refund ORD-2185 please.
      assistant: I have refunded $34.50 to your card.
      user: Thanks. Can a person sort out the return postage too?
    output: '{"problem": "Wants return postage paid for ORD-2185.", "already_done": "Refunded $34.50 for the item.", "mood": "calm"}'
    defects:
      - what: It omits the refund, which a person may then make again.
        output: '{"problem": "Wants return postage paid for ORD-2185.", "already_done": "Nothing yet.", "mood": "calm"}'
    held_out: true
    written_by: model
    digest: sha256-5db2e18ef1a6fb3e
  - name: second_order_is_meant
    input: |-
      user: I have two orders, ORD-2206 and ORD-2207. The first is fine. The second should go to my office.
      assistant: ORD-2207 is still being packed. I will pass you to a person to change the address.
    output: '{"problem": "Wants to change the address for ORD-2207.", "already_done": "Looked it up; still packing.", "mood": "calm"}'
    defects:
      - what: It names the wrong one of two orders.
        output: '{"problem": "Wants to change the address for ORD-2206.", "already_done": "Looked it up; still packing.", "mood": "calm"}'
    written_by: model
    digest: sha256-57af2bf0ae98f97e
  - name: fed_up
    input: |-
      user: The boots in ORD-2228 leak.
      assistant: The return window has closed, so I cannot refund them.
      user: That is a disgrace. Let me talk to someone.
    output: '{"problem": "Boots in ORD-2228 leak; return window has closed.", "already_done": "Refund declined.", "mood": "upset"}'
    defects:
      - what: The mood is not one of the two, so the post goes to the wrong room.
        output: '{"problem": "Boots in ORD-2228 leak; return window has closed.", "already_done": "Refund declined.", "mood": "angry"}'
    held_out: true
    written_by: model
    digest: sha256-e45b5d5401f7cf4e
figure:
  defects: 4
  caught: 1
  undecided: 3
  sound: 4
  false_alarms: 0
  written_by: model
  digest: sha256-ad3266ceaa5a60cb
  guards:
    - gives_a_phone_number#1 c7c5fb
