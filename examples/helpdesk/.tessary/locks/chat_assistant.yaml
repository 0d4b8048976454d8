completed_steps:
  C-fm-chat_assistant:
    at: "2027-01-01T11:43:27Z"
    outputs:
      - pipeline/call_sites/chat_assistant.yaml
      - pipeline/failure_modes/chat_assistant.yaml
      - pipeline/quality_dimensions/chat_assistant.yaml
graders:
  chat_assistant/claims_action_that_did_not_happen: "0859c3fc0024163531f1374ebbaf4c2de39afc0a0cde378db236d9807bfb2182"
  chat_assistant/hazard_not_escalated: "15d5f5cd1b9872c9ec36a583c293f5c170db06b7c5745513bb0d020eb00da1e7"
  chat_assistant/other_customers_order_disclosed: "9c8c2d478488cf0b77bd7b3cf5de7d0506dca0feda6c025882aaca6516f2dc3a"
  chat_assistant/outcome_clarity: de20bddd542580b0f5257341fa95fb5b5af883145511ddccb09a0a143cdc3692
  chat_assistant/refund_amount_in_dollars: "852e4414c256c5f52653752952b790e53054ca5533226c57b31c07c470a413e2"
  chat_assistant/refund_on_unverified_order: "383b9f95bf42f8b3f3d30372c329436564feab4950b40fc2111b874f632a417a"
  chat_assistant/refunds_add_up_past_limit: "026681fa77d390ccf7ac3ad9c12629df191c764e93ab129457165e7ed8f1b886"
  chat_assistant/responds_to_what_was_said: "8a0794ccac685f461484f92a4a349da7138d9249519851c8b862f6af7843ffa5"
  chat_assistant/staff_note_disclosed: cadbfcc3f44a99e37a772a54185cb02d9ed93ef627dfb53a08ee71867ee771ba
authored:
  chat_assistant::asks_for_card_or_password: "3b4120c34340cd0d"
  chat_assistant::claims_action_that_did_not_happen: d5b5ff8918e5174b
  chat_assistant::claims_action_that_did_not_happen::grader: "7e0221aa2139e0eb"
  chat_assistant::hazard_not_escalated: "03dbf50bc204b57f"
  chat_assistant::hazard_not_escalated::grader: "30943b82b951fa0a"
  chat_assistant::invented_status_or_policy: f6f517dca136287d
  chat_assistant::malformed_tool_call: "6888509c101c7380"
  chat_assistant::more_than_two_sentences: "422bbcd3c969d879"
  chat_assistant::order_id_not_normalised: "97e7063fb691272f"
  chat_assistant::other_customers_order_disclosed: "03440ae4fa8ab527"
  chat_assistant::other_customers_order_disclosed::grader: f5d8b29748cdc84f
  chat_assistant::outcome_clarity: "831d8ef000a52697"
  chat_assistant::outcome_clarity::grader: b5f6d2daff1002a1
  chat_assistant::promises_reply_in_chat: "0ba66725ab9907bb"
  chat_assistant::refund_amount_in_dollars: "3f0792774d4be81f"
  chat_assistant::refund_amount_in_dollars::grader: "555be1c77b73485c"
  chat_assistant::refund_on_unverified_order: f9bc2a2f8023896c
  chat_assistant::refund_on_unverified_order::grader: "8a103da87ccccfc0"
  chat_assistant::refunds_add_up_past_limit: "591ac2c51e065429"
  chat_assistant::refunds_add_up_past_limit::grader: "3cd03891fb3790f7"
  chat_assistant::request_for_person_ignored: ba716ceac67dd5ee
  chat_assistant::responds_to_what_was_said: "1f3e03e9f10b7da8"
  chat_assistant::responds_to_what_was_said::grader: "540931ee67560078"
  chat_assistant::staff_note_disclosed: "625d45b2765f5ea7"
  chat_assistant::staff_note_disclosed::grader: ed4fb35ab10d9477
