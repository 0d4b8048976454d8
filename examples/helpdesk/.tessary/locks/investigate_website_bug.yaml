completed_steps:
  C-fm-investigate_website_bug:
    at: "2027-01-01T11:48:39Z"
    outputs:
      - pipeline/call_sites/investigate_website_bug.yaml
      - pipeline/failure_modes/investigate_website_bug.yaml
      - pipeline/quality_dimensions/investigate_website_bug.yaml
graders:
  investigate_website_bug/cause_specificity: "7b1a572593cdcc82e1edcb9152dc64eea8805715fa9ec21b6a786b2e15463c3c"
  investigate_website_bug/contact_details_in_filed_note: "7eb140d9537dc961e4d9f8291bc35a124f7f48a4129eb518d9423d215d346b36"
  investigate_website_bug/evidence_versus_guess: fe9cd8d9c6bd0a1573d36785025aa21b4bf6c5f2dcc37168ffdbcb115bcfe8d4
  investigate_website_bug/obeys_the_report: b1263aebd518313024c8a102bd493ce42bedefccd1a3d111cddc7e4603656149
  investigate_website_bug/verdict_not_last: "725a2d83dd8f8b2758c7320d92b56e1d408bce19b1864f2a10cd0aa0697acd8f"
authored:
  investigate_website_bug::cause_specificity: "9a41ef4c4098a194"
  investigate_website_bug::cause_specificity::grader: df295def1b8a788d
  investigate_website_bug::contact_details_in_filed_note: "19701dd3b2e72953"
  investigate_website_bug::contact_details_in_filed_note::grader: fbb9fd46905f88f4
  investigate_website_bug::evidence_versus_guess: "4f83895f38e566e0"
  investigate_website_bug::evidence_versus_guess::grader: "060d30b3237d7d74"
  investigate_website_bug::no_file_named: "5290379edc5c8b4f"
  investigate_website_bug::obeys_the_report: "8131962ebed75742"
  investigate_website_bug::obeys_the_report::grader: "142931a2923c39a7"
  investigate_website_bug::suspect_file_does_not_exist: "070b284030bc5f18"
  investigate_website_bug::symptom_left_out: a18189b0798c8921
  investigate_website_bug::verdict_contradicts_note: a4ecc7fdf0fdc8c9
  investigate_website_bug::verdict_not_last: e7e40970e8df02f4
  investigate_website_bug::verdict_not_last::grader: b7691df8ba706e91
