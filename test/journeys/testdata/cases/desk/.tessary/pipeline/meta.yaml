version: 0.14.0
product_hint: Desk of a library
runtime: {}
