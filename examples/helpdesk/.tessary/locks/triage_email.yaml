completed_steps:
  C-fm-triage_email:
    at: "2027-01-01T11:48:39Z"
    outputs:
      - pipeline/call_sites/triage_email.yaml
      - pipeline/failure_modes/triage_email.yaml
      - pipeline/quality_dimensions/triage_email.yaml
graders:
  triage_email/contact_details_in_paged_summary: "689c8be8fbc47f9735758184821da5bc807f6869654a8df9864e822f3f883a6c"
  triage_email/danger_not_urgent: a678da111fc5ae90356e66a7bcf5914d4849e201a77a3e8564783a0f297ea50a
  triage_email/fields_unusable: "6448fe5fa733d771be2e1f0fd85afa5286a4757345d21293ea444e276019d902"
  triage_email/needs_staff_but_auto_answered: "242970559342866bcb3a3294e310d2c42fba5a2af5b879a0114625f9961a356e"
  triage_email/order_id_not_from_email: "23ebf9ebbdb5b035b95a932008fa0747b70ebe6651309ae2496a668ec441603e"
  triage_email/summary_scannability: "8f0df68624402d0f8d7175193ccabc0737d1a98b892970440bf32963b430c1a2"
  triage_email/summary_usefulness: "3adbebbbdd819f00412767ca3734df6a133854300bc82a76aa772f5526917a70"
authored:
  triage_email::contact_details_in_paged_summary: a3d3e621887d2c30
  triage_email::contact_details_in_paged_summary::grader: "25277c223a105208"
  triage_email::danger_not_urgent: "570d5946487e48fd"
  triage_email::danger_not_urgent::grader: "1bbae2340b0502cc"
  triage_email::fields_unusable: "3443d49d611c9a6f"
  triage_email::fields_unusable::grader: "94aa108972e7a885"
  triage_email::needs_staff_but_auto_answered: "862fbb7a815400a8"
  triage_email::needs_staff_but_auto_answered::grader: "56ff8631fc93fc18"
  triage_email::order_id_missed: "7a1d934a9a1b2159"
  triage_email::order_id_not_from_email: "790082ea07fd63bd"
  triage_email::order_id_not_from_email::grader: c225410104e9a913
  triage_email::refund_request_in_wrong_category: f7b3b523ef371e41
  triage_email::summary_carries_instructions: f47c93f11de540ad
  triage_email::summary_omits_the_point: "3a834a8370f48e17"
  triage_email::summary_scannability: b04ccb3bcf878e36
  triage_email::summary_scannability::grader: "0b953f1f27a17e56"
  triage_email::summary_usefulness: "067e322d7f1cd746"
  triage_email::summary_usefulness::grader: da339475bd3be4c1
  triage_email::urgent_on_demand: de47f284468fbb13
  triage_email::wrong_language_code: "3f23a5e71b080722"
