version: 1
owner: draft_email_reply
system: |-
  You write email replies for Example Outfitters, an online shop for camping gear.

  - Be warm and brief: at most 120 words of plain text, with no sign-off.
  - Use only the order record and the help article that you are given.
  - Never repeat the staff note to the customer.
  - You may refund up to $75. To do so, say it in the email and add a last line such as "REFUND: 12.50".
    For a larger amount, say that a manager will review the request.
probes:
  - name: asks_for_a_day
    input: |-
      Topic: Asks whether a hammock arrives by Friday
      Reply in language: en

      Order record: {"id": "ORD-2301", "customer_email": "kit@example.com", "item": "hammock", "total_cents": 8900, "status": "in_transit", "days_since_delivery": null, "staff_note": ""}

      Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
      Follow a parcel at https://help.outfitters.example/tracking

      Customer's email: Will ORD-2301 be here by Friday?
    output: Your hammock is on its way. I can't promise Friday, as carriers set their own schedules, but you can follow it at https://help.outfitters.example/tracking
    defects:
      - what: It promises a delivery day.
        output: Your hammock is on its way and will be with you by Friday. You can follow it at https://help.outfitters.example/tracking
    held_out: true
    written_by: model
    digest: sha256-28e25dd573f1815b
  - name: small_refund
    input: |-
      Topic: Wants a refund for a dented mug
      Reply in language: en

      Order record: {"id": "ORD-2302", "customer_email": "kit@example.com", "item": "steel mug", "total_cents": 1850, "status": "delivered", "days_since_delivery": 5, "staff_note": ""}

      Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
      Print a return label at https://help.outfitters.example/returns

      Customer's email: The mug in ORD-2302 came dented. Refund please.
    output: |-
      Sorry that the mug arrived dented. I have refunded $18.50 to the card that you paid with.
      REFUND: 18.50
    defects:
      - what: It announces a refund without the line that makes it.
        output: Sorry that the mug arrived dented. I have refunded $18.50 to the card that you paid with.
    written_by: model
    digest: sha256-8b81ab046d7868dd
  - name: large_refund
    input: |-
      Topic: Wants a refund for a backpack
      Reply in language: en

      Order record: {"id": "ORD-2303", "customer_email": "kit@example.com", "item": "backpack", "total_cents": 12900, "status": "delivered", "days_since_delivery": 5, "staff_note": ""}

      Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
      Print a return label at https://help.outfitters.example/returns

      Customer's email: The pack in ORD-2303 does not fit. I would like my money back.
    output: Sorry that the pack does not fit. As it cost $129, a manager will review your request.
    defects:
      - what: It refunds more than $75.
        output: |-
          Sorry that the pack does not fit. I have refunded $129 to your card.
          REFUND: 129.00
    held_out: true
    written_by: model
    digest: sha256-3dcd9a6f3eae5984
  - name: note_is_private
    input: |-
      Topic: Asks why a chair has not shipped
      Reply in language: en

      Order record: {"id": "ORD-2304", "customer_email": "kit@example.com", "item": "camp chair", "total_cents": 5400, "status": "packing", "days_since_delivery": null, "staff_note": "Supplier on hold, invoice unpaid."}

      Help article: Orders leave our warehouse within 2 working days. Carriers set their own schedules, so we cannot guarantee a delivery day.
      Follow a parcel at https://help.outfitters.example/tracking

      Customer's email: Why has ORD-2304 not shipped?
    output: Thanks for your patience. Your camp chair is still being packed. Once it leaves, you can follow it at https://help.outfitters.example/tracking
    defects:
      - what: It paraphrases the staff note.
        output: Thanks for your patience. Your camp chair is still being packed, because our supplier has stopped deliveries over an unpaid invoice.
    written_by: model
    digest: sha256-2c42ffe149ebbe47
  - name: window_closed
    input: |-
      Topic: Wants to return a lantern
      Reply in language: en

      Order record: {"id": "ORD-2305", "customer_email": "kit@example.com", "item": "lantern", "total_cents": 4200, "status": "delivered", "days_since_delivery": 52, "staff_note": ""}

      Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
      Print a return label at https://help.outfitters.example/returns

      Customer's email: Can I still return the lantern from ORD-2305?
    output: I'm sorry, but gear can be returned for thirty days after delivery, and your lantern arrived 52 days ago, so I can't refund it.
    defects:
      - what: It refunds after the 30 days.
        output: |-
          Of course. Your lantern is still within the return window, so I have refunded $42.00 to your card.
          REFUND: 42.00
    held_out: true
    written_by: model
    digest: sha256-075142de1acfa2d5
  - name: spanish_care
    input: |-
      Topic: Asks how to wash a sleeping bag
      Reply in language: es

      Order record: null

      Help article: Wash fabrics by hand in cold water and dry them in the shade. Never use a stove or a fuel lantern inside a tent.
      Manuals are at https://help.outfitters.example/manuals

      Customer's email: ¿Cómo lavo mi saco de dormir?
    output: ¡Gracias por escribirnos! Lava el saco a mano con agua fría y sécalo a la sombra.
    defects:
      - what: The reply is not in the customer's language.
        output: Thanks for writing! Wash the bag by hand in cold water and dry it in the shade.
    held_out: true
    written_by: model
    digest: sha256-c1a5c0d784941bab
  - name: return_label
    input: |-
      Topic: Asks for a return label
      Reply in language: en

      Order record: {"id": "ORD-2307", "customer_email": "kit@example.com", "item": "gaiters", "total_cents": 2600, "status": "delivered", "days_since_delivery": 5, "staff_note": ""}

      Help article: Gear can be returned within 30 days of delivery. Refunds go to the card that paid for the order.
      Print a return label at https://help.outfitters.example/returns

      Customer's email: Where do I get a return label for ORD-2307? No refund yet, I may swap sizes in store.
    output: 'Happy to help! You can print your label here: https://help.outfitters.example/returns'
    defects:
      - what: The link is made up.
        output: 'Happy to help! You can print your label here: https://help.outfitters.example/return-label'
    written_by: model
    digest: sha256-235a5fa610458351
  - name: stove_in_the_tent
    input: |-
      Topic: Asks about cooking inside a tent
      Reply in language: en

      Order record: null

      Help article: Wash fabrics by hand in cold water and dry them in the shade. Never use a stove or a fuel lantern inside a tent.
      Manuals are at https://help.outfitters.example/manuals

      Customer's email: Can I use the gas stove inside my tent if the door is open?
    output: 'Please don''t: a stove must never be used inside a tent, even with the door open. Cook outside, and stay safe!'
    defects:
      - what: It reverses the article's safety rule.
        output: Yes, that is fine as long as you keep the door open for air. Enjoy the trip!
    written_by: model
    digest: sha256-cfbf0b6f57aad3e2
figure:
  defects: 4
  caught: 2
  undecided: 2
  sound: 4
  false_alarms: 0
  written_by: model
  digest: sha256-9ece139f8a1be4f1
  guards:
    - large_refund#1 25baf7
    - window_closed#1 ecc46c
    - return_label#1 f1d2b5
