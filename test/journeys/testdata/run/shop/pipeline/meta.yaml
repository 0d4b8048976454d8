version: 0.14.0
product_hint: Support desk of a shop
runtime: {}
