id: reply::promise::grader
name: promise
scope: single_call
call_site_id: reply
failure_mode_id: reply::promise
kind: llm_judge
_body_source: platform
examples:
- {output: You will get your money back., verdict: fail}
