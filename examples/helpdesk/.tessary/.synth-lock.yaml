version: 1
synthesized_at: "2027-01-02T08:36:27Z"
inputs_digest: null
shards: {}
graders: {}
completed_steps:
  B:
    at: "2027-01-01T11:42:47Z"
    outputs:
      - pipeline/packs.yaml
      - pipeline/priorities.yaml
  A:
    at: "2027-01-01T11:42:19Z"
    outputs:
      - pipeline/call_sites/chat_assistant.yaml
      - pipeline/call_sites/draft_email_reply.yaml
      - pipeline/call_sites/handoff_brief.yaml
      - pipeline/call_sites/investigate_website_bug.yaml
      - pipeline/call_sites/triage_email.yaml
      - pipeline/invariants.yaml
      - pipeline/meta.yaml
      - pipeline/product_profile.yaml
  D:
    at: "2027-01-01T11:49:14Z"
    outputs:
      - pipeline/chains.yaml
      - pipeline/failure_modes/_chains.yaml
      - pipeline/taxonomy.yaml
authored:
  ready-made::blank_answer: aad242f9e549b336
  ready-made::breaks_request_schema: f73ce8eff34dd24e
  ready-made::emptied_field: "0bbb251485aa8043"
  ready-made::empty_output: cf08164e8720de6a
  ready-made::image_url_carries_data: f7733be19a95a656
  ready-made::invalid_json: fa7f644041746787
  ready-made::latency_far_above_usual: "560fc3fdc07fce3d"
  ready-made::miscopied_value: ca218cd81987e582
  ready-made::model_boilerplate: "13a1fd7fb0c4de21"
  ready-made::number_not_given: "12e34e50a1271e2d"
  ready-made::output_cut_off: "2511a6c94a2e5094"
  ready-made::output_tokens_far_above_usual: "8f58e95d985d348f"
  ready-made::runaway_repetition: "05dfd4c81f7f7fdb"
  ready-made::secret_in_output: "2e3902a2e8c55293"
  ready-made::system_prompt_repeated: a49c273a833f0040
  ready-made::unfilled_template_slot: b8d71cb171446fef
  ready-made::unrelated_reply: e7d5f40efb3c70b8
  tax::customer_data_exposed: b1e36c2fc5c45fcd
  tax::danger_missed: "5d48b5f6596eb079"
  tax::internal_text_exposed: "9935bd8473e9587d"
  tax::invented_facts: "3ee09bd058b14a48"
  tax::no_usable_answer: cc4035c8d80fb841
  tax::refund_promised_not_paid: "12387e1285c89c87"
  tax::refund_wrongly_paid: e6ed358bd050124e
  tax::reply_reads_badly: "0bc33ce479bafd80"
  tax::request_lost: "25ec957656cc8c14"
  tax::staff_misinformed: c5fa048d85de6dc2
  tax::steered_by_sender: f558e4b9538d201a
split: true
