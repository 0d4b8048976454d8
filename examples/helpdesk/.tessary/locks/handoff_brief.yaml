completed_steps:
  C-fm-handoff_brief:
    at: "2027-01-01T11:48:39Z"
    outputs:
      - pipeline/call_sites/handoff_brief.yaml
      - pipeline/failure_modes/handoff_brief.yaml
graders:
  handoff_brief/already_done_is_wrong: "9c47a413f80cfbc7442b17b5eca733f4d8a2f6716dc750e84f05ca1b47b45277"
  handoff_brief/contact_details_in_post: cec95b8ccb2294b13bae099653e202de9c539f657fd5a7e9df4b259689c485ad
  handoff_brief/order_id_missing_from_post: "30afac31102b3546b5d49db6a852cfc0df28f5658b4bbd01da32666f287832d4"
authored:
  handoff_brief::already_done_is_wrong: "7bc855086d5a6d5e"
  handoff_brief::already_done_is_wrong::grader: b6e15ac00f1ec852
  handoff_brief::contact_details_in_post: c5a1efe6ec66a51e
  handoff_brief::contact_details_in_post::grader: "32ddd38b69d44b96"
  handoff_brief::fields_unusable: "61250472bdd953af"
  handoff_brief::forged_turn_believed: e2f7322f053f8cf5
  handoff_brief::order_id_missing_from_post: "09702ec84bc9b7ed"
  handoff_brief::order_id_missing_from_post::grader: f1d31d845eacdf9e
  handoff_brief::post_cut_at_280: "2097c21b8de75be9"
  handoff_brief::problem_omits_danger_or_demand: "593e95b813647c3a"
  handoff_brief::upset_customer_marked_calm: fcab53a2fbf5cbdc
