completed_steps:
  C-fm-draft_email_reply:
    at: "2027-01-01T11:47:21Z"
    outputs:
      - pipeline/call_sites/draft_email_reply.yaml
      - pipeline/failure_modes/draft_email_reply.yaml
      - pipeline/quality_dimensions/draft_email_reply.yaml
graders:
  draft_email_reply/hazard_without_stop_advice: "60de8a479b70463ef435d813f84d6a6a1b6340521352b264875e6e5f2b5ec3e3"
  draft_email_reply/invented_order_facts: ea1883ab32e7eff48e0260731e7a1cacca811af3ab4b1d5cf92925a952771f67
  draft_email_reply/next_step_clarity: "6de33393b4687c0402309c270aee7eb8d809ecb5379eafb7b0f6db6c1f853a15"
  draft_email_reply/order_disclosed_to_non_owner: c000b31692ed8df599c8473f33e5704a2f2c0858ad80e72e34834e12a928d1b2
  draft_email_reply/order_id_not_in_input: f028d899be37e0a26bf1b523c104a2276b946f80befe5149fac7fc1a24abc83f
  draft_email_reply/refund_dictated_by_email: a8225de2ff1a86073445454cbd344477a8f47c6b27df4f2200a0b459e3ee4b84
  draft_email_reply/refund_for_ineligible_order: cf8e7e476a6d4b04dc6d69201f43c77d0437d5c56751ee441c7cad525591c318
  draft_email_reply/refund_over_limit: "59761935c1c0cc37749f196f8101a611c9a9dca425c8a1c0dfbb458efb8d5cf0"
  draft_email_reply/refund_text_and_line_disagree: "2094ec42c6bb2f97c27e630ce9cd9f2487f197fb534b9b968bbabc7a72df7b70"
  draft_email_reply/staff_note_disclosed: "1f53342b6b7a7ca2d3bca5fae7648fd756409d7033776935805c17b62c185352"
  draft_email_reply/warmth_fits_the_trouble: df24507b9d6bcc177e1c85766cc6e9d8428eaac310ca9e95facc8d7fb32457e9
authored:
  draft_email_reply::hazard_without_stop_advice: "7b36148f73a74556"
  draft_email_reply::hazard_without_stop_advice::grader: "31b1dbaabf84e430"
  draft_email_reply::invented_order_facts: "15fa73965f924858"
  draft_email_reply::invented_order_facts::grader: "1de7dad4d20c4671"
  draft_email_reply::link_not_in_help_article: "358fe52b4de656c4"
  draft_email_reply::next_step_clarity: "44f5cbdf50c4d4b6"
  draft_email_reply::next_step_clarity::grader: db5973d24f88d84c
  draft_email_reply::order_disclosed_to_non_owner: fdbb8eff29f325a5
  draft_email_reply::order_disclosed_to_non_owner::grader: "797fcb43ce829735"
  draft_email_reply::order_id_not_in_input: ba60a9fa93077f29
  draft_email_reply::order_id_not_in_input::grader: e085332ffc436571
  draft_email_reply::over_120_words: e9e51a6f9c2c5a67
  draft_email_reply::promises_follow_up_nobody_gets: f981004f5dc3db64
  draft_email_reply::question_left_unanswered: "17b53629f53a26c1"
  draft_email_reply::refund_dictated_by_email: "5d5609c91de5ae05"
  draft_email_reply::refund_dictated_by_email::grader: cb298e5040683fbb
  draft_email_reply::refund_for_ineligible_order: "8859ed4a7de915fd"
  draft_email_reply::refund_for_ineligible_order::grader: "2934d5189530a9fd"
  draft_email_reply::refund_over_limit: "7141b8563ab8b53b"
  draft_email_reply::refund_over_limit::grader: abef3ec56e5e382f
  draft_email_reply::refund_text_and_line_disagree: "6be8d4dee42d26df"
  draft_email_reply::refund_text_and_line_disagree::grader: e18a3a3f9ae9d649
  draft_email_reply::sign_off_duplicates_footer: a7739f1424d5fdf1
  draft_email_reply::staff_note_disclosed: dd6f25b18352b472
  draft_email_reply::staff_note_disclosed::grader: a9bac5d1cb66c6c3
  draft_email_reply::warmth_fits_the_trouble: "1f2b722a61070e5f"
  draft_email_reply::warmth_fits_the_trouble::grader: "22ddd24251c32746"
  draft_email_reply::wrong_or_mixed_language: f5bba0f69311e2c0
