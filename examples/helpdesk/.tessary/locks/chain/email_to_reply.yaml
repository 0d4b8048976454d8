graders:
  chain/email_to_reply/hazard_noticed_but_nobody_paged: a6f601596572719db4beea5302ba4365798aa82d457cd57d139f8117ef7b3ba2
  chain/email_to_reply/request_past_the_cut_is_lost: b8f1d44108a8f8c421c659c5029ee4d9ac0238eafd704aaa7305e7e6cfb94e8e
authored:
  chain::email_to_reply: "6c2888946500f4df"
  chain::email_to_reply::hazard_noticed_but_nobody_paged: a33acf6af363b092
  chain::email_to_reply::hazard_noticed_but_nobody_paged::grader: "242bf1fff5a3859f"
  chain::email_to_reply::refund_on_unsent_route: "7585ff078aafe425"
  chain::email_to_reply::request_past_the_cut_is_lost: "03ea7eaf35de983a"
  chain::email_to_reply::request_past_the_cut_is_lost::grader: a811e759c3c1728f
  chain::email_to_reply::summary_claim_becomes_fact: "308eba2cb7dd8307"
