version: "0.14.0"
product_hint: A desk that answers questions about parcels.
runtime:
  judge_model: small-judge # cheap
