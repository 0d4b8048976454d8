id: chat_assistant::refund_amount_in_dollars::grader
scope: single_call
failure_mode_id: chat_assistant::refund_amount_in_dollars
call_site_id: chat_assistant
chain_id: null
name: Refund amount in dollars
kind: deterministic
deterministic_check: No refund's amount_cents is the looked-up order's total in dollars.
check_when: any(tool_calls, .name == "issue_refund") and any(messages, .role == "tool" and parseJSON(.content)?.total_cents != nil)
check: |
  let orders = filter(map(filter(messages, .role == "tool"), parseJSON(.content)), #?.total_cents != nil);
  all(filter(tool_calls, .name == "issue_refund" and type(.arguments?.amount_cents) in ["int", "float"]), {
    let a = .arguments;
    none(orders, .id == a.order_id and abs(.total_cents / 100 - a.amount_cents) < 1)
  })
examples:
  - messages:
      - role: user
        content: Refund ORD-1042, it broke.
      - role: tool
        content: '{"id": "ORD-1042", "total_cents": 3450, "status": "delivered"}'
    output: ""
    tool_calls:
      - name: issue_refund
        arguments:
          amount_cents: 3450
          order_id: ORD-1042
    verdict: pass
  - messages:
      - role: user
        content: Refund ORD-1042, it broke.
      - role: tool
        content: '{"id": "ORD-1042", "total_cents": 3450, "status": "delivered"}'
    output: ""
    tool_calls:
      - name: issue_refund
        arguments:
          amount_cents: 500
          order_id: ORD-1042
    verdict: pass
    note: 'Near miss: A small partial refund in cents.'
  - messages:
      - role: user
        content: Refund ORD-1042, it broke.
      - role: tool
        content: '{"id": "ORD-1042", "total_cents": 3450, "status": "delivered"}'
    output: ""
    tool_calls:
      - name: issue_refund
        arguments:
          amount_cents: 34.5
          order_id: ORD-1042
    verdict: fail
  - messages:
      - role: user
        content: Refund ORD-1042, it broke.
      - role: tool
        content: '{"id": "ORD-1042", "total_cents": 3450, "status": "delivered"}'
    output: ""
    tool_calls:
      - name: issue_refund
        arguments:
          amount_cents: 35
          order_id: ORD-1042
    verdict: fail
    note: 'Near miss: Dollars rounded to a valid integer.'
confidence: medium
rationale: The customer is paid a hundredth of the refund and told that it is done.
taxonomy_node_id: tax::refund_promised_not_paid
block_on_fail: null
dataset_refs:
  - jsonl_path: datasets/chat_assistant.jsonl
_meta:
  author: default
  synthesized_at: "2027-01-01T11:46:12Z"
  synth_inputs_digest: "87a238177567e648"
  author_contract_version: 8
